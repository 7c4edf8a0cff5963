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

type Part = { row: number; ns: number };

/** Walks rows and launches together, both in time order. Launches that run together get no more than a row between them. */
function partsOf({ endNs, durationNs }: Batch, launches: Launch[], isOfQueries: boolean): Map<Share, Part[]> {
  const parts = new Map<Share, Part[]>();
  const give = (share: Share, row: number, ns: number): void => {
    if (!(ns > 0)) return;
    const own = remember(parts, share, () => []);
    if (own.at(-1)?.row === row) own[own.length - 1].ns += ns;
    else own.push({ row, ns });
  };
  let [next, running] = [0, [] as Launch[]];
  endNs.forEach((toNs, row) => {
    const fromNs = toNs - durationNs[row];
    while (next < launches.length && launches[next].startNs < toNs) running.push(launches[next++]);
    if (running.length === 0) return;
    running = running.filter((launch) => launch.endNs > fromNs);
    // A query's row is that of one launch, whatever ran beside it.
    const own = isOfQueries && running.find((launch) => launch.startNs === fromNs && launch.endNs === toNs);
    const insideNs = (launch: Launch): number => Math.min(launch.endNs, toNs) - Math.max(launch.startNs, fromNs);
    let [busyNs, coveredNs, reachedNs] = [0, 0, fromNs];
    for (const launch of running) {
      busyNs += insideNs(launch);
      coveredNs += Math.max(0, Math.min(launch.endNs, toNs) - Math.max(launch.startNs, reachedNs));
      reachedNs = Math.max(reachedNs, Math.min(launch.endNs, toNs));
    }
    for (const launch of running) {
      launch.share.overlaps ||= busyNs > coveredNs;
      launch.share.isBrief ||= !own && launch.endNs - launch.startNs < toNs - fromNs;
      if (!own) give(launch.share, row, (insideNs(launch) * coveredNs) / busyNs);
    }
    if (own) give(own.share, row, toNs - fromNs);
  });
  return parts;
}

/** Adds a batch of rows to the shares of the launches that its table can see, which are in time order. */
export function attribute(table: Table, batch: Batch, launches: Launch[]): void {
  const parts = partsOf(batch, launches, table.group.endsWith(PER_KERNEL));
  if (parts.size === 0) return;
  const id = tableId(table);
  for (const [{ countedNs }, own] of parts) countedNs[id] = (countedNs[id] ?? 0) + sumOf(own, ({ ns }) => ns);
  table.columns.forEach(({ name, aggregation }, position) => {
    if (aggregation !== 'sum' && aggregation !== 'mean') return;
    const [series, values] = [seriesId(table, name), asDoubles(batch.columns[position], 0, batch.endNs.length)];
    for (const [{ sums }, own] of parts) {
      const sum = sums.get(series) ?? { total: 0, ns: 0 };
      for (const { row, ns } of own) {
        if (Number.isNaN(values[row])) continue;
        sum.total += values[row] * (aggregation === 'sum' ? ns / batch.durationNs[row] : ns);
        sum.ns += ns;
      }
      if (sum.ns > 0) sums.set(series, sum);
    }
  });
}
