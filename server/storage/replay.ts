import { tableId, type Batch, type Table } from '../../shared/model/series.ts';
import type { Gap, SinkMessage } from '../../shared/model/sink.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import {
  NodeTime,
  RowTime,
  Summary,
  nodeLengthNs,
  overlaps,
  type Chunk,
  type ChunkFinder,
  type Stream,
} from './chunk.ts';
import { descend, forEachRun } from './descent.ts';
import { MemoryChunk } from './memory-chunk.ts';

export const ALL_TIME: TimeRange = { startNs: -Number.MAX_VALUE, endNs: Number.MAX_VALUE };

export interface Replayed {
  wallOriginNs: bigint | null;
  streams: Stream[];
  find: ChunkFinder;
  spans: { messages(range: TimeRange): Iterable<SinkMessage>; gaps(range: TimeRange): Gap<number>[] };
}

/** Consecutive rows or nodes of one chunk. */
interface Piece {
  chunk: Chunk;
  from: number;
  to: number;
}

function piecesOf(find: ChunkFinder, stream: Stream, range: TimeRange): Piece[] {
  const pieces: Piece[] = [];
  const add = (chunk: Chunk, from: number, to: number): void => {
    const last = pieces.at(-1);
    if (last?.chunk.level === chunk.level && last.chunk.firstRow === chunk.firstRow && last.to === from) last.to = to;
    else pieces.push({ chunk, from, to });
  };
  descend(find, stream, range, {
    accepts: () => false,
    nodes: add,
    rows: (chunk, from, to) => forEachRun(chunk, from, to, range, (first, end) => add(chunk, first, end)),
  });
  return pieces;
}

function rowBatch(table: Table, { chunk, from, to }: Piece): Batch {
  const times = chunk.times();
  const [endNs, durationNs] = [new Float64Array(to - from), new Float64Array(to - from)];
  for (let row = from; row < to; row++) {
    endNs[row - from] = times[row * RowTime.size + RowTime.endNs];
    durationNs[row - from] = times[row * RowTime.size + RowTime.durationNs];
  }
  const columns = table.columns.map((_, position) => chunk.column(position).slice(from, to));
  return { table: tableId(table), baseNs: 0n, endNs, durationNs, columns };
}

/** One row for each node, holding each column's aggregate. */
function nodeBatch(table: Table, { chunk, from, to }: Piece): Batch {
  const times = chunk.times();
  const nodes = (read: (node: number) => number): Float64Array =>
    Float64Array.from({ length: to - from }, (_, at) => read(from + at));
  const columns = table.columns.map(({ aggregation }, position) => {
    const summaries = chunk.column(position) as Float64Array;
    return nodes((node) => {
      const [count, , max, sum, weightedSum, durationNs] = summaries.subarray(node * Summary.size);
      if (count === 0) return NaN;
      if (aggregation === 'mean') return durationNs > 0 ? weightedSum / durationNs : sum / count;
      return aggregation === 'sum' ? sum : max;
    });
  });
  const sampledNs = (node: number): number =>
    table.columns.reduce(
      (most, _, position) => Math.max(most, Number(chunk.column(position)[node * Summary.size + Summary.durationNs])),
      0,
    );
  const endNs = nodes((node) => times[node * NodeTime.size + NodeTime.lastNs]);
  return { table: tableId(table), baseNs: 0n, endNs, durationNs: nodes(sampledNs), columns };
}

export function* replayStream(
  find: ChunkFinder,
  stream: Stream,
  range: TimeRange,
  pieces = piecesOf(find, stream, range),
): Generator<SinkMessage, number> {
  const { table } = stream;
  const coarseColumns = table.columns.map((column) => ({ ...column, type: 'f64' as const }));
  pieces.reverse();
  let declaredLevel: number | undefined;
  let coarsestNs = 0;
  // Each piece is let go once sent, and its decoded blocks with it.
  for (let piece = pieces.pop(); piece; piece = pieces.pop()) {
    const { level } = piece.chunk;
    const coarse = level > 0;
    const batch = (coarse ? nodeBatch : rowBatch)(table, piece);
    if (coarse) coarsestNs = Math.max(coarsestNs, ...batch.durationNs);
    const shape = coarse ? { ...table, periodNs: nodeLengthNs(table, level), columns: coarseColumns } : table;
    if (declaredLevel !== level) yield { method: 'declare', value: shape };
    declaredLevel = level;
    yield { method: 'append', value: batch };
  }
  return coarsestNs;
}

/**
 * A range of a timeline as calls for a sink, stream by stream, with the axis as the clock. Where full rate is no longer
 * held, rows are aggregates; the result is the longest time that one such row covers, or 0 if there was none.
 */
export function* replay(
  { wallOriginNs, streams, find, spans }: Replayed,
  range: TimeRange,
  planned?: Map<Stream, Piece[]>,
): Generator<SinkMessage, number> {
  yield { method: 'segment', value: { clockNs: 0n, wallNs: wallOriginNs } };
  let coarsestNs = 0;
  for (const stream of streams) {
    if (overlaps(stream, range))
      coarsestNs = Math.max(coarsestNs, yield* replayStream(find, stream, range, planned?.get(stream)));
  }
  const exact = ({ startNs, endNs }: TimeRange): { startNs: bigint; endNs: bigint } => ({
    startNs: BigInt(Math.round(startNs)),
    endNs: BigInt(Math.round(endNs)),
  });
  yield* spans.messages(range);
  for (const gap of spans.gaps(range)) yield { method: 'gap', value: { ...gap, ...exact(gap) } };
  return coarsestNs;
}

/** `replay` for a timeline that goes on changing. Its rows are chosen now, and read later. */
export function replayAsOfNow(source: Replayed, range: TimeRange): Generator<SinkMessage, number> {
  const planned = new Map(source.streams.map((stream) => [stream, piecesOf(source.find, stream, range)]));
  for (const { chunk } of [...planned.values()].flat()) if (chunk instanceof MemoryChunk) chunk.lend();
  const [spans, gaps] = [source.spans.messages(range), source.spans.gaps(range)];
  return replay({ ...source, spans: { messages: () => spans, gaps: () => gaps } }, range, planned);
}
