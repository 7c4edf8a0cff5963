import type { Missing, Reading } from '../../shared/model/reading.ts';
import type { GpuProcess } from '../../shared/telemetry/state.ts';

/** What may have skewed a measurement. An empty list means that the device was watched, and there was none. */
export interface Interference {
  /** The causes of throttling, on any tile. */
  throttled: Reading<string[]>;
  /** Other programs that compute on the device. */
  sharedWith: Reading<GpuProcess[]>;
}

const MAX_STRETCHES = 4096;

interface Stretch<Item> {
  startNs: number;
  endNs: number;
  items: Reading<Item[]>;
  key: string;
}

/** What one sensor saw in the recent past, with runs of the same merged. */
export class Observations<Item> {
  readonly #stretches: Stretch<Item>[] = [];
  readonly #identify: (item: Item) => string | number;

  constructor(identify: (item: Item) => string | number) {
    this.#identify = identify;
  }

  add(startNs: number, endNs: number, items: Reading<Item[]>): void {
    const key = items.missing?.message ?? items.value?.map(this.#identify).join() ?? '';
    const last = this.#stretches.at(-1);
    if (last?.key === key && last.endNs === startNs) last.endNs = endNs;
    else this.#stretches.push({ startNs, endNs, items, key });
    if (this.#stretches.length > MAX_STRETCHES) this.#stretches.shift();
  }

  /** All that it saw between two times. Having seen nothing counts only if it watched throughout. */
  between(startNs: number, endNs: number): Reading<Item[]> {
    const overlapping = this.#stretches.filter((stretch) => stretch.endNs >= startNs && stretch.startNs <= endNs);
    const seen = combine(
      overlapping.map(({ items }) => items),
      this.#identify,
    );
    if (seen.missing || seen.value.length > 0) return seen;
    const reachedNs = overlapping.reduce(
      (reached, next) => (next.startNs <= reached ? next.endNs : -Infinity),
      startNs,
    );
    return overlapping.length > 0 && reachedNs >= endNs ? seen : { missing: unwatched };
  }
}

export const unwatched: Missing = {
  reason: 'not-sampled',
  message: 'The device was not watched for all of that time.',
};

/** The distinct items of several lists. With none, any list that is missing makes the whole missing. */
export function combine<Item>(lists: Reading<Item[]>[], identify: (item: Item) => string | number): Reading<Item[]> {
  const items = new Map(lists.flatMap(({ value }) => value ?? []).map((item) => [identify(item), item]));
  return (items.size === 0 && lists.find(({ missing }) => missing)) || { value: [...items.values()] };
}

/** A desktop's compositor is always there, so only compute counts. One that cannot be looked up may be our own. */
export function competitors(processes: GpuProcess[]): GpuProcess[] {
  return processes.filter(({ own, command, engines }) => !own && !command.missing && engines.includes('compute'));
}
