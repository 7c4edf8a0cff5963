import type { TimeRange } from '../../shared/model/timeline.ts';
import { nodeLengthNs, type ChunkFinder, type Stream } from '../storage/chunk.ts';
import { descend } from '../storage/descent.ts';

/** The length of the longest node that has rows on both sides of a time, and nothing finer left. 0 if none has. */
function coarsenessAt(find: ChunkFinder, streams: Stream[], timeNs: number): number {
  let longestNs = 0;
  for (const stream of streams) {
    const range = { startNs: timeNs, endNs: Number.MAX_VALUE };
    descend(find, stream, range, {
      accepts: (firstNs) => firstNs >= timeNs,
      nodes(chunk, _from, _to, forced) {
        if (forced) longestNs = Math.max(longestNs, nodeLengthNs(stream.table, chunk.level) ?? 0);
      },
      rows: () => {},
    });
  }
  return longestNs;
}

/** Moves each edge of a range outwards until it cuts no node, so that every table gives the same stretch of time. */
export function widen(find: ChunkFinder, streams: Stream[], range: TimeRange): TimeRange {
  function move(timeNs: number, round: (nodes: number) => number, movedByNs = 0): number {
    const running = streams.filter(({ startNs, endNs }) => startNs < timeNs && timeNs <= endNs);
    const lengthNs = coarsenessAt(find, running, timeNs);
    // The nodes of an older release's history lie anywhere, so only a coarser level is a reason to move again.
    return lengthNs > movedByNs ? move(round(timeNs / lengthNs) * lengthNs, round, lengthNs) : timeNs;
  }
  return { startNs: move(range.startNs, Math.floor), endNs: move(range.endNs, Math.ceil) };
}
