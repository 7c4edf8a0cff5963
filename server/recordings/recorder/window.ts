import { tableId, type Batch } from '../../../shared/model/series.ts';
import { isEpisode, spansTo, type Gap, type Sink } from '../../../shared/model/sink.ts';
import { filterSpans } from '../../../shared/model/span-batch.ts';

export interface Stretch {
  startNs: bigint;
  endNs: bigint;
}

const overlap = (a: Stretch, b: Stretch): boolean => a.endNs > b.startNs && a.startNs < b.endNs;

/**
 * The row that lies across the start can reach seconds back. One of gauges is shortened. Counts cannot be divided, so one
 * of those is kept whole if most of it is inside.
 */
function rowsIn(window: Stretch, batch: Batch, hasCounts: boolean): Batch {
  const { baseNs, endNs, durationNs, columns } = batch;
  const [from, to] = [Number(window.startNs - baseNs), Number(window.endNs - baseNs)];
  let first = 0;
  let end = endNs.length;
  while (first < end && endNs[first] - (hasCounts ? durationNs[first] / 2 : 0) <= from) first++;
  while (end > first && endNs[end - 1] > to) end--;
  const durations = durationNs.slice(first, end);
  if (!hasCounts && end > first) durations[0] = Math.min(durations[0], endNs[first] - from);
  return {
    ...batch,
    endNs: endNs.subarray(first, end),
    durationNs: durations,
    columns: columns.map((column) => column.subarray(first, end)),
  };
}

function partIn(window: Stretch, gap: Gap): Gap {
  // The clock stood still through a suspend, so that gap's start is no reading of it.
  if (gap.reason === 'suspended') return gap;
  const startNs = gap.startNs > window.startNs ? gap.startNs : window.startNs;
  const endNs = gap.endNs < window.endNs ? gap.endNs : window.endNs;
  // Lost rows are evenly spaced.
  const share = Number(endNs - startNs) / Number(gap.endNs - gap.startNs);
  return { ...gap, startNs, endNs, lostRows: gap.lostRows && Math.ceil(gap.lostRows * share) };
}

/** Kernels stay whole. Throttling and alerts can have gone on for hours, and only their part in a window counts. */
export function cuttingEpisodes(
  { startNs: fromNs, endNs: toNs }: { startNs: bigint; endNs?: bigint },
  sink: Sink,
): Sink {
  return {
    ...sink,
    span(span) {
      if (!isEpisode(span)) return sink.span(span);
      const startNs = span.startNs > fromNs ? span.startNs : fromNs;
      const endNs = toNs === undefined || span.endNs < toNs ? span.endNs : toNs;
      if (startNs <= endNs) sink.span({ ...span, startNs, endNs });
    },
  };
}

/**
 * Passes on the rows that end in a window of time, and the spans and gaps that overlap it. Sources hand over their rows
 * late, and far later on a busy machine, so each row's own time decides, and not its arrival.
 */
export function within(window: Stretch, sink: Sink): Sink {
  const hasCounts = new Map<string, boolean>();
  const cutting = cuttingEpisodes(window, sink);
  return {
    ...sink,
    declare(table) {
      hasCounts.set(
        tableId(table),
        table.columns.some(({ aggregation }) => aggregation === 'sum'),
      );
      sink.declare(table);
    },
    append(batch) {
      const kept = rowsIn(window, batch, hasCounts.get(batch.table) ?? false);
      if (kept.endNs.length > 0) sink.append(kept);
    },
    span: (span) => void (overlap(span, window) && cutting.span(span)),
    spans(batch) {
      const [fromNs, toNs] = [Number(window.startNs - batch.baseNs), Number(window.endNs - batch.baseNs)];
      filterSpans(batch, (_, startNs, endNs) => endNs > fromNs && startNs < toNs, spansTo(sink));
    },
    gap: (gap) => void (overlap(gap, window) && sink.gap(partIn(window, gap))),
  };
}
