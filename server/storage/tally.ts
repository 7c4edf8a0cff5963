// A stream's exact figures over a range, from its levels wherever they can give them.
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { Tally } from '../../shared/recordings/tally.ts';
import { NodeTime, RowTime, Summary, type Chunk, type ChunkFinder, type Stream } from './chunk.ts';
import { descend, forEachRun, holds } from './descent.ts';
import { addRows, asDoubles, rowsOf } from './summaries.ts';

/** Fewer rows than this are added one by one, so that a short series and its export agree to the last digit. */
const MIN_NODE_ROWS = 32_768;

const rowsIn = (chunk: Chunk, node: number): number => chunk.times()[node * NodeTime.size + NodeTime.rows];

/** From the start of the first row that ends in the range to the end of the last. Undefined if there is none. */
export function extentOfRows(find: ChunkFinder, stream: Stream, range: TimeRange): TimeRange | undefined {
  let extent: TimeRange | undefined;
  const reach = (startNs: number, endNs: number): void => {
    extent = { startNs: extent?.startNs ?? startNs, endNs: Math.max(endNs, extent?.endNs ?? endNs) };
  };
  descend(find, stream, range, {
    // Only a row knows when it starts.
    accepts: (firstNs, lastNs) => extent !== undefined && holds(range, firstNs, lastNs),
    nodes(chunk, from, to) {
      const timeOf = (node: number, field: number): number => chunk.times()[node * NodeTime.size + field];
      reach(timeOf(from, NodeTime.firstNs), timeOf(to - 1, NodeTime.lastNs));
    },
    rows: (chunk, from, to) =>
      forEachRun(chunk, from, to, range, (first, end) => {
        const timeOf = (row: number, field: number): number => chunk.times()[row * RowTime.size + field];
        reach(timeOf(first, RowTime.endNs) - timeOf(first, RowTime.durationNs), timeOf(end - 1, RowTime.endNs));
      }),
  });
  return extent;
}

/** Adds the rows of a column that end in the range to a tally. */
export function tallyColumn(find: ChunkFinder, stream: Stream, column: number, range: TimeRange, tally: Tally): void {
  const { type, aggregation } = stream.table.columns[column];
  const wide = type === 'u64';
  const recordOf = (chunk: Chunk, node: number): Float64Array =>
    (chunk.column(column) as Float64Array).subarray(node * Summary.size);
  /** Doubles hold counts exactly as long as they hold their sum. */
  const isExact = (record: Float64Array): boolean => !wide || record[Summary.sum] <= Number.MAX_SAFE_INTEGER;
  const addRecord = ([count, min, max, sum, weightedSum, weight]: Float64Array, rows: number): void =>
    tally.addMany({ count, missing: rows - count, min, max, sum, weightedSum, weight, wide });

  function addRun(chunk: Chunk, from: number, to: number): void {
    // Summaries keep no greatest value for flags.
    if (wide && aggregation !== 'or') {
      const record = new Float64Array(Summary.size);
      addRows(record, 0, rowsOf(chunk, column, from, to, false), from, to);
      if (isExact(record)) return addRecord(record, to - from);
    }
    const times = chunk.times();
    const values = wide ? chunk.column(column) : asDoubles(chunk.column(column), from, to);
    for (let row = from; row < to; row++) tally.add(values[row], times[row * RowTime.size + RowTime.durationNs]);
  }

  descend(find, stream, range, {
    accepts(firstNs, lastNs, chunk, node) {
      if (!holds(range, firstNs, lastNs) || rowsIn(chunk, node) < MIN_NODE_ROWS) return false;
      const record = recordOf(chunk, node);
      return isExact(record) && (aggregation !== 'or' || record[Summary.max] === record[Summary.min]);
    },
    nodes(chunk, from, to) {
      for (let node = from; node < to; node++) addRecord(recordOf(chunk, node), rowsIn(chunk, node));
    },
    rows: (chunk, from, to) => forEachRun(chunk, from, to, range, (first, end) => addRun(chunk, first, end)),
  });
}
