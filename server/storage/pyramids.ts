import { isDeepStrictEqual } from 'node:util';
import { ZescopeError } from '../../shared/base/errors.ts';
import { arrayOfType, tableId, type Batch, type Table } from '../../shared/model/series.ts';
import { MAX_CHUNK_ROWS, ROWS_PER_NODE, type Stream } from './chunk.ts';
import { MAX_COLUMNS } from './descriptions.ts';
import type { MemoryChunk } from './memory-chunk.ts';
import { Pyramid, type PyramidOptions } from './pyramid.ts';
import { SpareChunks } from './spare-chunks.ts';

/** Until it is sealed a chunk lies in a part for each commit, so a slow table's chunks are cut short at about this age. */
const LIVE_CHUNK_NS = 30e9;

export interface PyramidOwner extends Pick<PyramidOptions, 'live' | 'queried'> {
  openStream: (table: Table) => Stream;
  onSealed: (stream: Stream, chunk: MemoryChunk) => void;
}

function chunkRowsFor({ periodNs }: Table, live: boolean): number {
  if (!live || !periodNs) return MAX_CHUNK_ROWS;
  return Math.max(ROWS_PER_NODE[1], Math.min(MAX_CHUNK_ROWS, 2 ** Math.round(Math.log2(LIVE_CHUNK_NS / periodNs))));
}

export function checkShape({ columns, endNs, durationNs }: Batch, table: Table): void {
  const { length } = endNs;
  let fits = durationNs.length === length && columns.length === table.columns.length;
  for (let at = 0; fits && at < columns.length; at++) {
    fits = columns[at] instanceof arrayOfType[table.columns[at].type] && columns[at].length === length;
  }
  if (!fits) throw new Error(`A batch does not match the columns declared for ${tableId(table)}`);
  for (let row = 0; row < length; row++) {
    if (!Number.isFinite(endNs[row])) throw new Error(`A batch of ${tableId(table)} has a row with no time`);
  }
}

/** The current pyramid of each declared table. A table that changes starts a new stream. */
export class Pyramids {
  readonly #current = new Map<string, Pyramid>();
  readonly #spares = new SpareChunks();
  readonly #owner: PyramidOwner;

  constructor(owner: PyramidOwner) {
    this.#owner = owner;
  }

  all(): Iterable<Pyramid> {
    return this.#current.values();
  }

  of(table: string): Pyramid | undefined {
    return this.#current.get(table);
  }

  declare(table: Table): void {
    const previous = this.#current.get(tableId(table));
    if (isDeepStrictEqual(previous?.stream.table, table)) return;
    if (table.columns.length > MAX_COLUMNS)
      throw new ZescopeError('limit', `A table is limited to ${MAX_COLUMNS} columns.`);
    previous?.seal();
    const { live, queried, openStream, onSealed } = this.#owner;
    const stream = openStream(table);
    this.#current.set(
      tableId(table),
      new Pyramid(stream, {
        chunkRows: chunkRowsFor(table, live),
        live,
        queried,
        spares: this.#spares,
        onSealed: (chunk) => onSealed(stream, chunk),
      }),
    );
  }

  append(batch: Batch, baseNs: number): Pyramid {
    const pyramid = this.#current.get(batch.table);
    if (!pyramid) throw new Error(`The table ${batch.table} was not declared`);
    checkShape(batch, pyramid.stream.table);
    pyramid.append(batch, baseNs);
    return pyramid;
  }
}
