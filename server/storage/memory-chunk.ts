import { arrayOfType, type Column, type ColumnData } from '../../shared/model/series.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { NodeTime, RowTime, Summary, type Chunk } from './chunk.ts';

function resized<Data extends ColumnData>(data: Data, length: number): Data {
  const copy = new (data.constructor as new (length: number) => Data)(length);
  copy.set(data as never);
  return copy;
}

/** The memory of a chunk: `room` rows or nodes. */
export interface ChunkArrays {
  room: number;
  times: Float64Array;
  columns: ColumnData[];
}

export function allocateChunk(level: number, columns: Column[], room: number): ChunkArrays {
  return {
    room,
    times: new Float64Array(room * (level === 0 ? RowTime.size : NodeTime.size)),
    columns: columns.map(({ type }) =>
      level === 0 ? new arrayOfType[type](room) : new Float64Array(room * Summary.size),
    ),
  };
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
    return sumOf([this.#arrays.times, ...this.#arrays.columns], ({ byteLength }) => byteLength);
  }

  times(): Float64Array {
    return this.#arrays.times;
  }

  column(position: number): ColumnData {
    return this.#arrays.columns[position];
  }

  /** Grows by doubling, so that a slow table does not hold a fast one's memory. */
  reserve(length: number): void {
    const { room, times, columns } = this.#arrays;
    if (length <= room) return;
    const factor = 2 ** Math.ceil(Math.log2(length / room));
    this.#arrays = {
      room: room * factor,
      times: resized(times, times.length * factor),
      columns: columns.map((column) => resized(column, column.length * factor)),
    };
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
}
