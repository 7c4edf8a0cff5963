/** Changes that keep coming bring a frame of their own, so the timer leaves them this long to do the work. */
const SLACK_MS = 60;

/**
 * A value that follows another once an interval, so that fast changes can be read. Values whose `phase`, a fraction of
 * the interval, differs change in different frames. Call it in a component.
 */
export function paced<Value>(read: () => Value, intervalMs: () => number, phase = 0): { readonly current: Value } {
  let latest = read();
  let current = $state.raw(latest);
  let nextMs = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function take(interval: number): void {
    clearTimeout(timer);
    timer = undefined;
    current = latest;
    nextMs = interval && (Math.floor(performance.now() / interval - phase) + 1 + phase) * interval;
  }

  $effect(() => {
    latest = read();
    const interval = intervalMs();
    const waitMs = Math.min(interval, nextMs - performance.now());
    if (waitMs <= 0) take(interval);
    else timer ??= setTimeout(() => take(interval), waitMs + SLACK_MS);
  });
  $effect(() => () => clearTimeout(timer));

  return {
    get current() {
      return current;
    },
  };
}
