// Sampled counters, shared out among kernels by time.
import { PER_KERNEL } from '../../shared/api/tracing.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import { seriesId, tableId, type Batch, type Table } from '../../shared/model/series.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { CodeFacts } from '../../shared/verdict/evidence.ts';
import { asDoubles } from './summaries.ts';

/** What the launches of one name have of the counters. */
export interface Share {
  /** Whether any ran beside other kernels, and whether any was shorter than a sample. */
  overlaps: boolean;
  isBrief: boolean;
  /** What the first says of its code. A copy has none. */
  code?: CodeFacts;
  /** By table: how much of their time its rows cover. */
  countedNs: Record<string, number>;
  /** By series: for a count their part of it, and for a gauge Σ value × ns. Then the ns that had a value. */
  sums: Map<string, { total: number; ns: number }>;
}

export interface Launch extends TimeRange {
  share: Share;
}

/** The rows that the launches of one name ran in, and for how long in each. */
class Parts {
  readonly rows: number[] = [];
  readonly ns: number[] = [];

  add(row: number, ns: number): void {
    if (!(ns > 0)) return;
    const last = this.rows.length - 1;
    if (last >= 0 && this.rows[last] === row) return void (this.ns[last] += ns);
    this.rows.push(row);
    this.ns.push(ns);
  }

  /** Adds each row's value, by a weight for each part. */
  addTo(sum: { total: number; ns: number }, values: ArrayLike<number>, weights: number[]): void {
    const { rows, ns } = this;
    for (let part = 0; part < rows.length; part++) {
      const value = values[rows[part]];
      if (Number.isNaN(value)) continue;
      sum.total += value * weights[part];
      sum.ns += ns[part];
    }
  }
}

/** Walks rows and launches together, both in time order. */
class Sweep {
  readonly parts = new Map<Share, Parts>();
  readonly #running: (Launch & { parts: Parts })[] = [];
  #next = 0;

  constructor(
    readonly launches: Launch[],
    readonly isOfQueries: boolean,
  ) {}

  /** Launches that run together get no more than the row between them. */
  add(row: number, fromNs: number, toNs: number): void {
    const running = this.#runningIn(fromNs, toNs);
    // A query's row is that of one launch, whatever ran beside it.
    const own = this.isOfQueries && running.find((launch) => launch.startNs === fromNs && launch.endNs === toNs);
    let busyNs = 0;
    let coveredNs = 0;
    let reachedNs = fromNs;
    for (const { startNs, endNs } of running) {
      const untilNs = Math.min(endNs, toNs);
      busyNs += untilNs - Math.max(startNs, fromNs);
      coveredNs += Math.max(0, untilNs - Math.max(startNs, reachedNs));
      reachedNs = Math.max(reachedNs, untilNs);
    }
    for (const { startNs, endNs, share, parts } of running) {
      share.overlaps ||= busyNs > coveredNs;
      share.isBrief ||= !own && endNs - startNs < toNs - fromNs;
      if (!own) parts.add(row, ((Math.min(endNs, toNs) - Math.max(startNs, fromNs)) * coveredNs) / busyNs);
    }
    if (own) own.parts.add(row, toNs - fromNs);
  }

  #runningIn(fromNs: number, toNs: number): (Launch & { parts: Parts })[] {
    const [running, launches] = [this.#running, this.launches];
    while (this.#next < launches.length && launches[this.#next].startNs < toNs) {
      const { startNs, endNs, share } = launches[this.#next++];
      running.push({ startNs, endNs, share, parts: remember(this.parts, share, noParts) });
    }
    let kept = 0;
    for (const launch of running) if (launch.endNs > fromNs) running[kept++] = launch;
    if (kept < running.length) running.length = kept;
    return running;
  }
}

const noParts = (): Parts => new Parts();

/** Adds a batch of rows to the shares of the launches that its table can see, which are in time order. */
export function attribute(table: Table, { endNs, durationNs, columns }: Batch, launches: Launch[]): void {
  const sweep = new Sweep(launches, table.group.endsWith(PER_KERNEL));
  for (let row = 0; row < endNs.length; row++) sweep.add(row, endNs[row] - durationNs[row], endNs[row]);
  const seen = [...sweep.parts]
    .filter(([, { rows }]) => rows.length > 0)
    .map(([share, parts]) => ({ share, parts, fractions: parts.ns.map((ns, at) => ns / durationNs[parts.rows[at]]) }));
  if (seen.length === 0) return;
  const id = tableId(table);
  for (const { share, parts } of seen) share.countedNs[id] = (share.countedNs[id] ?? 0) + sumOf(parts.ns, (ns) => ns);
  table.columns.forEach(({ name, aggregation }, position) => {
    if (aggregation !== 'sum' && aggregation !== 'mean') return;
    const [series, values] = [seriesId(table, name), asDoubles(columns[position], 0, endNs.length)];
    for (const { share, parts, fractions } of seen) {
      const sum = share.sums.get(series) ?? { total: 0, ns: 0 };
      parts.addTo(sum, values, aggregation === 'sum' ? fractions : parts.ns);
      if (sum.ns > 0) share.sums.set(series, sum);
    }
  });
}
