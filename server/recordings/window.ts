import type { Batch } from '../../shared/model/series.ts';
import type { Gap, Sink } from '../../shared/model/sink.ts';

interface Stretch {
  startNs: bigint;
  endNs: bigint;
}

const overlap = (a: Stretch, b: Stretch): boolean => a.endNs > b.startNs && a.startNs < b.endNs;

function rowsIn(window: Stretch, batch: Batch): Batch {
  const { baseNs, endNs, durationNs, columns } = batch;
  const [from, to] = [Number(window.startNs - baseNs), Number(window.endNs - baseNs)];
  let first = 0;
  let end = endNs.length;
  while (first < end && endNs[first] <= from) first++;
  while (end > first && endNs[end - 1] - durationNs[end - 1] >= to) end--;
  return {
    ...batch,
    endNs: endNs.subarray(first, end),
    durationNs: durationNs.subarray(first, end),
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

/**
 * Passes on what overlaps a window of time. Sources hand over their rows late, and far later on a busy machine, so each
 * row's own time decides, and not its arrival. A row or a span that lies across an edge is kept whole.
 */
export function within(window: Stretch, sink: Sink): Sink {
  return {
    ...sink,
    append(batch) {
      const kept = rowsIn(window, batch);
      if (kept.endNs.length > 0) sink.append(kept);
    },
    span: (span) => void (overlap(span, window) && sink.span(span)),
    gap: (gap) => void (overlap(gap, window) && sink.gap(partIn(window, gap))),
  };
}
