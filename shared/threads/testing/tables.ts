import type { ThreadTable } from '../table.ts';

export function seededRandom(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A table from rows of `[start, end]` and optional columns. */
export function tableOf(rows: [number, number][], columns: Record<string, number[]> = {}): ThreadTable {
  return {
    provenance: 'modelled',
    start: BigUint64Array.from(rows, ([start]) => BigInt(start)),
    end: BigUint64Array.from(rows, ([, end]) => BigInt(end)),
    ...Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, Uint32Array.from(values)])),
  };
}

export interface Model {
  groups: number;
  cores: number;
  slots?: number;
  /** How long a work-group takes, before 5% of noise. */
  cycles?: (group: number) => number;
  /** When a core takes its first work-group. */
  wakesAt?: (core: number) => number;
  /** What a core's counter reads at time 0. */
  origin?: (core: number) => bigint;
  seed?: number;
}

/** Hands work-groups of one thread to whichever slot is free first. `trueStartNs` holds the true start in cycles. */
export function launchTable(model: Model): ThreadTable {
  const { groups, cores, slots = 1, cycles = () => 100_000, wakesAt = () => 0, seed = 1 } = model;
  const { origin = (core) => 2n ** 60n + BigInt(core) * 987_654_321n } = model;
  const random = seededRandom(seed);
  const column = () => new Uint32Array(groups);
  const table = {
    provenance: 'modelled' as const,
    start: new BigUint64Array(groups),
    end: new BigUint64Array(groups),
    group: column(),
    core: column(),
    slot: column(),
    ticket: column(),
    trueStartNs: new Float64Array(groups),
  };
  const free = Array.from({ length: cores * slots }, (_, location) => {
    const [core, slot] = [location % cores, Math.floor(location / cores)];
    return { core, slot, at: Math.round(wakesAt(core) + (slot + random()) * 200) };
  }).sort((a, b) => a.at - b.at);

  for (let i = 0; i < groups; i++) {
    const { core, slot, at } = free.shift()!;
    const end = at + Math.round(cycles(i) * (0.95 + random() / 10));
    table.start[i] = origin(core) + BigInt(at);
    table.end[i] = origin(core) + BigInt(end);
    table.group[i] = table.ticket[i] = i;
    table.core[i] = core;
    table.slot[i] = slot;
    table.trueStartNs[i] = at;
    free.splice(free.findLastIndex((other) => other.at <= end) + 1, 0, { core, slot, at: end });
  }
  return table;
}
