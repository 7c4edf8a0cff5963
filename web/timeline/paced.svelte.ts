/** Changes that keep coming bring a frame of their own, so the timer leaves them this long to do the work. */
const SLACK_MS = 60;

/**
 * A value that follows another once an interval, so that fast changes can be read. Values whose `phase`, a fraction of
 * the interval, differs change in different frames. Call it in a component.
 */
export function paced<Value>(read: () => Value, intervalMs: () => number, phase = 0): { readonly current: Value } {
  let current = $state.raw(read());
  let nextMs = -Infinity;

  $effect(() => {
    const [value, interval] = [read(), intervalMs()];
    const take = (): void => {
      current = value;
      nextMs = interval && (Math.floor(performance.now() / interval - phase) + 1 + phase) * interval;
    };
    const waitMs = Math.min(interval, nextMs - performance.now());
    if (waitMs <= 0) return take();
    const timer = setTimeout(take, waitMs + SLACK_MS);
    return () => clearTimeout(timer);
  });

  return {
    get current() {
      return current;
    },
  };
}
