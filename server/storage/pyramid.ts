import { typesOf } from '../../shared/model/packed-rows.ts';
import type { Batch } from '../../shared/model/series.ts';
import {
  MAX_CHUNK_NODES,
  NodeTime,
  ROWS_PER_NODE,
  RowTime,
  Summary,
  TOP_LEVEL,
  nodeLengthNs,
  type Stream,
} from './chunk.ts';
import { columnsAddon } from './columns-addon.ts';
import { LEAST_ROOM, MemoryChunk, allocateChunk, type ChunkArrays } from './memory-chunk.ts';
import type { SpareChunks } from './spare-chunks.ts';
import { addRows, addSummary, rowsOf } from './summaries.ts';

/** A live chunk that will be full this soon gets all its room at once. */
const SOON_NS = 60e9;
/** A hole this long, and this many times the spacing before it, is a pause that no node should straddle. */
const PAUSE = { leastNs: 1e9, spacings: 64 };
/** Shorter nodes are cut by their number of rows, which lets a fast table summarise many in one call. */
const SHORTEST_ALIGNED_NS = 2 ** 22;

export interface PyramidOptions {
  /** A power of two from 64 to MAX_CHUNK_ROWS. */
  chunkRows: number;
  /** Whether its open chunks are queried. If not, a chunk is summarised in one go, into nodes of equal size. */
  queried: boolean;
  /** Whether rows arrive as they are sampled. */
  live: boolean;
  spares: SpareChunks;
  onSealed: (chunk: MemoryChunk) => void;
}

/** Cuts a stream's rows into chunks, and builds its coarser levels as they fill. */
export class Pyramid {
  /** The chunk being filled at each level. */
  readonly open: (MemoryChunk | undefined)[] = [];
  readonly #nextRow = ROWS_PER_NODE.map(() => 0);
  readonly #options: PyramidOptions;
  readonly #types: string;
  readonly #flagColumns: number[];
  #lastNs = NaN;
  #spacingNs = NaN;

  constructor(
    readonly stream: Stream,
    options: PyramidOptions,
  ) {
    this.#options = options;
    this.#types = typesOf(stream.table.columns);
    this.#flagColumns = stream.table.columns.flatMap(({ aggregation }, position) =>
      aggregation === 'or' ? position : [],
    );
  }

  /** `baseNs` is the batch's base on the axis. */
  append(batch: Batch, baseNs: number): void {
    let from = 0;
    for (let row = 0; row < batch.endNs.length; row++) {
      const endNs = baseNs + batch.endNs[row];
      const spacingNs = endNs - this.#lastNs;
      if (spacingNs > PAUSE.leastNs && this.#spacingNs > 0 && spacingNs > PAUSE.spacings * this.#spacingNs) {
        this.#copy(batch, baseNs, from, row);
        this.seal();
        from = row;
      }
      this.#lastNs = endNs;
      this.#spacingNs = spacingNs;
    }
    this.#copy(batch, baseNs, from, batch.endNs.length);
  }

  /** Ends every open chunk, with a short last node at each level. */
  seal(): void {
    if (!this.open.some(Boolean)) return;
    for (let level = 0; level <= TOP_LEVEL; level++) this.#advance(level, true);
    this.#options.spares.clear();
  }

  #copy(batch: Batch, baseNs: number, from: number, to: number): void {
    const { chunkRows } = this.#options;
    while (from < to) {
      const chunk = this.#openChunk(0, chunkRows);
      const count = Math.min(to - from, chunkRows - chunk.length);
      chunk.reserve(chunk.length + count, this.stream.table.columns);
      this.#copyTimes(batch, baseNs, from, from + count, chunk);
      batch.columns.forEach((values, position) => {
        const part = count === values.length ? values : values.subarray(from, from + count);
        chunk.column(position).set(part as never, chunk.length);
      });
      chunk.length += count;
      this.#nextRow[0] = chunk.endRow += count;
      from += count;
      this.#advance(0, chunk.length === chunkRows);
    }
  }

  #copyTimes({ endNs, durationNs }: Batch, baseNs: number, from: number, to: number, chunk: MemoryChunk): void {
    const times = chunk.times();
    let [startNs, firstNs, lastNs] = [this.stream.startNs, Infinity, -Infinity];
    for (let row = from, at = chunk.length * RowTime.size; row < to; row++, at += RowTime.size) {
      const rowEndNs = (times[at + RowTime.endNs] = baseNs + endNs[row]);
      const rowNs = (times[at + RowTime.durationNs] = durationNs[row] > 0 ? durationNs[row] : 0);
      if (rowEndNs < firstNs) firstNs = rowEndNs;
      if (rowEndNs > lastNs) lastNs = rowEndNs;
      if (rowEndNs - rowNs < startNs) startNs = rowEndNs - rowNs;
    }
    chunk.cover(firstNs, lastNs);
    this.stream.startNs = startNs;
    this.stream.endNs = Math.max(this.stream.endNs, lastNs);
  }

  #openChunk(level: number, capacity: number): MemoryChunk {
    if (this.open[level]) return this.open[level];
    const firstRow = this.#nextRow[level];
    const [{ live, spares }, rows] = [this.#options, capacity * ROWS_PER_NODE[level]];
    // A stream that has filled a chunk will probably fill the next.
    const isFast = firstRow >= rows || (live && rows * (this.stream.table.periodNs ?? Infinity) < SOON_NS);
    const shape = `${level} ${capacity} ${this.#types}`;
    const arrays =
      (isFast && spares.take(shape)) || allocateChunk(level, this.stream.table.columns, isFast ? capacity : LEAST_ROOM);
    // A stream that has ended has no open chunk, and must hold no memory.
    const keep = (released: ChunkArrays): void => {
      if (released.room === capacity && this.open.some(Boolean)) spares.add(shape, released);
    };
    return (this.open[level] = new MemoryChunk(level, firstRow, arrays, keep));
  }

  #advance(level: number, sealing: boolean): void {
    const chunk = this.open[level];
    if (!chunk || !(sealing || this.#options.queried)) return;
    while (level < TOP_LEVEL && chunk.summarized < chunk.length) {
      const { ready, fanIn } = this.#nextNodes(chunk, sealing);
      if (ready === 0) break;
      const parent = this.#openChunk(level + 1, MAX_CHUNK_NODES);
      this.#summarize(chunk, parent, Math.min(ready, MAX_CHUNK_NODES - parent.length), fanIn);
      this.#advance(level + 1, parent.length === MAX_CHUNK_NODES);
    }
    if (!sealing) return;
    this.open[level] = undefined;
    if (this.#options.queried) chunk.trim(this.stream.table.columns);
    this.#options.onSealed(chunk);
  }

  /** How many nodes can be made of what is not yet summarised, and of how many rows or nodes each. */
  #nextNodes(child: MemoryChunk, sealing: boolean): { ready: number; fanIn: number } {
    const { level, summarized, length } = child;
    const lengthNs = nodeLengthNs(this.stream.table, level + 1) ?? 0;
    if (!this.#options.queried || lengthNs < SHORTEST_ALIGNED_NS) {
      const fanIn = ROWS_PER_NODE[level + 1] / ROWS_PER_NODE[level];
      return { ready: (sealing ? Math.ceil : Math.floor)((length - summarized) / fanIn), fanIn };
    }
    const [size, last] = level === 0 ? [RowTime.size, RowTime.endNs] : [NodeTime.size, NodeTime.lastNs];
    const slotOf = (item: number): number => Math.floor(child.times()[item * size + last] / lengthNs);
    let end = summarized + 1;
    while (end < length && slotOf(end) === slotOf(summarized)) end++;
    return { ready: sealing || end < length ? 1 : 0, fanIn: end - summarized };
  }

  #summarize(child: MemoryChunk, parent: MemoryChunk, nodes: number, fanIn: number): void {
    const from = child.summarized;
    const to = Math.min(child.length, from + nodes * fanIn);
    const { columns } = this.stream.table;
    parent.reserve(parent.length + nodes, columns);

    const [source, target] = [child.arrays.buffer, parent.arrays.buffer];
    columnsAddon?.summarize(source, child.level, this.#types, from, to, fanIn, target, parent.length);
    for (const position of columnsAddon ? this.#flagColumns : columns.keys()) {
      const flags = columns[position].aggregation === 'or';
      const into = parent.column(position) as Float64Array;
      into.fill(0, parent.length * Summary.size, (parent.length + nodes) * Summary.size);
      const recordOf = (item: number): number => (parent.length + Math.floor((item - from) / fanIn)) * Summary.size;
      if (child.level === 0) {
        const rows = rowsOf(child, position, from, to, flags);
        for (let row = from; row < to; row += fanIn) addRows(into, recordOf(row), rows, row, Math.min(row + fanIn, to));
      } else {
        const summaries = child.column(position) as Float64Array;
        for (let node = from; node < to; node++)
          addSummary(into, recordOf(node), summaries, node * Summary.size, flags);
      }
    }
    for (let item = from; item < to; item += fanIn) addNodeTime(child, item, Math.min(item + fanIn, to), parent);
    child.summarized = to;
    this.#nextRow[parent.level] = parent.endRow;
  }
}

function addNodeTime(child: MemoryChunk, from: number, to: number, parent: MemoryChunk): void {
  const times = child.times();
  const raw = child.level === 0;
  let firstNs = Infinity;
  let lastNs = -Infinity;
  let rows = 0;
  for (let item = from; item < to; item++) {
    const at = item * (raw ? RowTime.size : NodeTime.size);
    firstNs = Math.min(firstNs, times[at + (raw ? RowTime.endNs : NodeTime.firstNs)]);
    lastNs = Math.max(lastNs, times[at + (raw ? RowTime.endNs : NodeTime.lastNs)]);
    rows += raw ? 1 : times[at + NodeTime.rows];
  }
  parent.times().set([firstNs, lastNs, rows], parent.length++ * NodeTime.size);
  parent.cover(firstNs, lastNs);
  parent.endRow += rows;
}
