import { isEpisode } from '../../shared/model/sink.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { SpanTotal } from './span-reader.ts';

/**
 * Launches count whole, but throttling and alerts only as far as they lie in the range. A track's episodes follow one
 * another, so only the first and the last can reach outside it.
 */
export function episodesWithin(range: TimeRange, total: SpanTotal): SpanTotal {
  if (!isEpisode(total)) return total;
  const [startNs, endNs] = [Math.max(total.startNs, range.startNs), Math.min(total.endNs, range.endNs)];
  return { ...total, startNs, endNs, totalNs: total.totalNs - (startNs - total.startNs) - (total.endNs - endNs) };
}
