import { arrayOfType, type Column, type ColumnData } from '../../shared/model/series.ts';
import { NodeTime, RowTime, Summary, type Chunk } from './chunk.ts';

function resized<Data extends ColumnData>(data: Data, length: number): Data {
  const copy = new (data.constructor as new (length: number) => Data)(length);
  copy.set(data as never);
  return copy;
}

/** A chunk that is being filled, or that the live ring holds. */
export class MemoryChunk implements Chunk {
  length = 0;
  endRow: number;
  startNs = Infinity;
  endNs = -Infinity;
  /** How many of its rows or nodes the next level up has taken in. */
  summarised = 0;
  #room: number;
  #times: Float64Array;
  #columns: ColumnData[];

  constructor(
    readonly level: number,
    readonly firstRow: number,
    columns: Column[],
    room: number,
  ) {
    this.endRow = firstRow;
    this.#room = room;
    this.#times = new Float64Array(room * (level === 0 ? RowTime.size : NodeTime.size));
    this.#columns = columns.map(({ type }) =>
      level === 0 ? new arrayOfType[type](room) : new Float64Array(room * Summary.size),
    );
  }

  get bytes(): number {
    return this.#columns.reduce((sum, column) => sum + column.byteLength, this.#times.byteLength);
  }

  times(): Float64Array {
    return this.#times;
  }

  column(position: number): ColumnData {
    return this.#columns[position];
  }

  /** Grows by doubling, so that a slow table does not hold a fast one's memory. */
  reserve(length: number): void {
    if (length <= this.#room) return;
    const factor = 2 ** Math.ceil(Math.log2(length / this.#room));
    this.#room *= factor;
    this.#times = resized(this.#times, this.#times.length * factor);
    this.#columns = this.#columns.map((column) => resized(column, column.length * factor));
  }

  cover(firstNs: number, lastNs: number): void {
    if (firstNs < this.startNs) this.startNs = firstNs;
    if (lastNs > this.endNs) this.endNs = lastNs;
  }
}
