/** Runs in a page, and needs nothing from outside itself: calls a listener each time that the tracks' canvas has been drawn. */
export function onTracksDrawn(listener: () => void): void {
  const { prototype } = CanvasRenderingContext2D;
  let isDrawing = false;
  prototype.putImageData = new Proxy(Reflect.get(prototype, 'putImageData'), {
    apply(put, context: CanvasRenderingContext2D, args): void {
      Reflect.apply(put, context, args);
      if (isDrawing || !context.canvas.closest('[data-testid=plot]')) return;
      // A drawing puts its rows one by one.
      isDrawing = true;
      queueMicrotask(() => {
        isDrawing = false;
        listener();
      });
    },
  });
}
