import type { Cost } from '../../../shared/counters/plan.ts';
import type { Selection } from '../../../shared/counters/selection.ts';

const SLICE_MS = 12;

/** What each counter would cost, worked out a few at a time so that typing never waits. Call it in a component. */
export function costsOf(
  selection: () => Selection,
  counters: () => string[],
): { readonly current: Record<string, Cost | undefined> } {
  let current = $state.raw<Record<string, Cost>>({});

  $effect.pre(() => {
    const [priced, waiting] = [selection(), counters().toReversed()];
    const found: Record<string, Cost> = {};
    let timer: ReturnType<typeof setTimeout> | undefined;
    (function slice() {
      const deadline = performance.now() + SLICE_MS;
      while (waiting.length > 0 && performance.now() < deadline) {
        const counter = waiting.pop()!;
        found[counter] = priced.costOf(counter);
      }
      current = { ...found };
      if (waiting.length > 0) timer = setTimeout(slice);
    })();
    return () => clearTimeout(timer);
  });

  return {
    get current() {
      return current;
    },
  };
}
