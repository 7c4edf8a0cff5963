/** A value that follows another at most once an interval, so that fast changes can be read. Call it in a component. */
export function paced<Value>(read: () => Value, intervalMs: () => number): { readonly current: Value } {
  let current = $state.raw(read());
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastMs = -Infinity;

  $effect(() => {
    const value = read();
    const take = (): void => {
      current = value;
      lastMs = performance.now();
    };
    const waitMs = lastMs + intervalMs() - performance.now();
    if (waitMs <= 0) take();
    else timer = setTimeout(take, waitMs);
    return () => clearTimeout(timer);
  });

  return {
    get current() {
      return current;
    },
  };
}
