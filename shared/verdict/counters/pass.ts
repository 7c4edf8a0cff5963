// The counters of a kernel, under one spelling for every generation.
import { plainName } from '../../counters/near-matches.ts';

/** What one metric group counted over some launches of a kernel. */
export interface CounterPass {
  group: string;
  device: string;
  deviceName: string;
  tile: number | null;
  launches: number;
  /** The time between samples, if the group was sampled and not queried around each launch. */
  periodNs?: number;
  /** Counts are sums over the launches, and gauges are means. */
  counters: Record<string, number>;
}

/** Counters by their `plainName`. */
export class Reading {
  readonly #valueOf: (name: string) => number | undefined;
  readonly #launches: number;

  constructor(valueOf: (name: string) => number | undefined, launches = 1) {
    this.#valueOf = valueOf;
    this.#launches = launches;
  }

  static of({ counters, launches }: CounterPass): Reading {
    const values = new Map(Object.entries(counters).map(([name, value]) => [plainName(name), value]));
    return new Reading((name) => values.get(name), launches);
  }

  /** For one launch. Of several names, the first that was counted. */
  count(...names: string[]): number | undefined {
    return this.#scaled(names, this.#launches);
  }

  /** A percentage, from 0 to 1. Drivers round some to a little over 100. */
  share(...names: string[]): number | undefined {
    const share = this.#scaled(names, 100);
    return share === undefined ? undefined : Math.min(share, 1);
  }

  /** Those that the XVEs run by. On Ponte Vecchio, the core clock is another. */
  get clocks(): number | undefined {
    return this.count('gpusliceclockscount', 'gpucoreclocks') || undefined;
  }

  get timeNs(): number | undefined {
    return this.count('gputime') || undefined;
  }

  #scaled(names: string[], divisor: number): number | undefined {
    for (const name of names) {
      const value = this.#valueOf(name) ?? NaN;
      if (Number.isFinite(value)) return value / divisor;
    }
    return undefined;
  }
}

/** What the first pass that can tell says. Each ratio is thus taken within one pass. */
export function firstOf<Value>(readings: Reading[], read: (reading: Reading) => Value | undefined): Value | undefined {
  return readings.map(read).find((value) => value !== undefined);
}
