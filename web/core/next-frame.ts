const waiting: (() => void)[] = [];

/**
 * Does some work at the start of the next frame, in one go with all else that is waiting. Svelte draws after each event
 * and each animation-frame callback that changes state, so changes that share a frame must share a callback too.
 */
export function inNextFrame(work: () => void): void {
  if (waiting.push(work) > 1) return;
  requestAnimationFrame(() => {
    for (const due of waiting.splice(0)) {
      try {
        due();
      } catch (error) {
        reportError(error);
      }
    }
  });
}

export function afterNextPaint(): Promise<void> {
  return new Promise((resolve) => inNextFrame(() => setTimeout(resolve)));
}
