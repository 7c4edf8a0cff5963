/** Runs in a page, and needs nothing from outside itself: calls a listener whenever the tracks' canvas is drawn. */
export function onTracksDrawn(listener: () => void): void {
  const { prototype } = CanvasRenderingContext2D;
  prototype.putImageData = new Proxy(Reflect.get(prototype, 'putImageData'), {
    apply(put, context: CanvasRenderingContext2D, args): void {
      Reflect.apply(put, context, args);
      if (context.canvas.closest('[data-testid=plot]')) listener();
    },
  });
}
