import { arrayOfType, type Column, type ColumnData } from '../../shared/model/series.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { NodeTime, RowTime, Summary, type Chunk } from './chunk.ts';

export const LEAST_ROOM = 8;
const roomFor = (length: number): number => Math.max(LEAST_ROOM, 2 ** Math.ceil(Math.log2(length)));

/** The memory of a chunk: `room` rows or nodes, a multiple of `LEAST_ROOM`. Its arrays lie side by side in one buffer. */
export interface ChunkArrays {
  room: number;
  buffer: ArrayBuffer;
  times: Float64Array;
  columns: ColumnData[];
}

export function allocateChunk(level: number, described: Column[], room: number): ChunkArrays {
  const arrays = described.map(({ type }) => (level === 0 ? arrayOfType[type] : Float64Array));
  const [timeLength, length] = level === 0 ? [room * RowTime.size, room] : [room * NodeTime.size, room * Summary.size];
  const buffer = new ArrayBuffer(8 * timeLength + length * sumOf(arrays, (array) => array.BYTES_PER_ELEMENT));
  const times = new Float64Array(buffer, 0, timeLength);
  let at = times.byteLength;
  const columns = arrays.map((array) => {
    const column = new array(buffer, at, length);
    at += column.byteLength;
    return column;
  });
  return { room, buffer, times, columns };
}

/** A chunk that is being filled, or that the live ring holds. */
export class MemoryChunk implements Chunk {
  length = 0;
  endRow: number;
  startNs = Infinity;
  endNs = -Infinity;
  /** How many of its rows or nodes the next level up has taken in. */
  summarized = 0;
  #arrays: ChunkArrays;
  #isLent = false;
  readonly #onReleased: (arrays: ChunkArrays) => void;

  constructor(
    readonly level: number,
    readonly firstRow: number,
    arrays: ChunkArrays,
    onReleased: (arrays: ChunkArrays) => void,
  ) {
    this.endRow = firstRow;
    this.#arrays = arrays;
    this.#onReleased = onReleased;
  }

  get bytes(): number {
    return this.#arrays.buffer.byteLength;
  }

  get arrays(): ChunkArrays {
    return this.#arrays;
  }

  times(): Float64Array {
    return this.#arrays.times;
  }

  column(position: number): ColumnData {
    return this.#arrays.columns[position];
  }

  /** Grows by doubling, so that a slow table does not hold a fast one's memory. */
  reserve(length: number, described: Column[]): void {
    if (length > this.#arrays.room) this.#move(roomFor(length), described);
  }

  /** Gives up the room that it will never fill. */
  trim(described: Column[]): void {
    if (roomFor(this.length) < this.#arrays.room) this.#move(roomFor(this.length), described);
  }

  /** What it holds now will stay as it is, for a reader that takes its time. */
  lend(): void {
    this.#isLent = true;
  }

  /** Gives its memory to a later chunk. Left to the garbage collector, that of a fast stream piles up. */
  release(): void {
    if (!this.#isLent) this.#onReleased(this.#arrays);
  }

  cover(firstNs: number, lastNs: number): void {
    if (firstNs < this.startNs) this.startNs = firstNs;
    if (lastNs > this.endNs) this.endNs = lastNs;
  }

  #move(room: number, described: Column[]): void {
    const from = this.#arrays;
    const { times, columns } = (this.#arrays = allocateChunk(this.level, described, room));
    times.set(from.times.subarray(0, times.length));
    columns.forEach((values, position) => values.set(from.columns[position].subarray(0, values.length) as never));
  }
}
