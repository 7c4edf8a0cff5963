import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { arrayOfType, type ColumnData, type Table } from '../../shared/model/series.ts';
import {
  MAX_CHUNK_NODES,
  MAX_CHUNK_ROWS,
  NodeTime,
  RowTime,
  Summary,
  type Chunk,
  type RowRange,
  type Stream,
} from './chunk.ts';
import { CODEC, checkBlock, pack, unpack } from './codec.ts';
import { damaged } from '../system/damaged-file.ts';
import { MAX_COLUMNS, readDescription, tableDescription } from './descriptions.ts';
import { prepareAll } from './statements.ts';

/** A chunk's blocks have consecutive ids: its times, then each column. */
const BLOCKS_PER_CHUNK = MAX_COLUMNS + 1;

/** Shared by every open file, so that memory does not grow with their number. */
const decoded = new LRUCache<string, ColumnData>({
  maxSize: 48 * 2 ** 20,
  sizeCalculation: (data) => data.byteLength + 256,
});
let tablesOpened = 0;

function blockLayout(
  table: Table,
  level: number,
  block: number,
): { type: keyof typeof arrayOfType; recordBytes: number } {
  if (block === 0) return { type: 'f64', recordBytes: 8 * (level === 0 ? RowTime.size : NodeTime.size) };
  if (level > 0) return { type: 'f64', recordBytes: 8 * Summary.size };
  const { type } = table.columns[block - 1];
  return { type, recordBytes: arrayOfType[type].BYTES_PER_ELEMENT };
}

type ChunkRow = Omit<Chunk, 'times' | 'column'> & { id: number; codec: string };

const statements = {
  addStream: 'INSERT INTO streams (description) VALUES (?)',
  extendStream: 'UPDATE streams SET start_ns = ?, end_ns = ? WHERE id = ?',
  streams: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM streams ORDER BY id',
  chunksOf: 'SELECT id FROM chunks WHERE stream = ?',
  chunksFrom: 'SELECT id FROM chunks WHERE stream = ? AND level = ? AND first_row >= ?',
  addChunk: `INSERT INTO chunks (stream, level, first_row, end_row, length, start_ns, end_ns, codec, bytes)
    VALUES (?, ?, ?, ?, ?, ?, ?, '${CODEC}', 0)`,
  setBytes: 'UPDATE chunks SET bytes = ? WHERE id = ?',
  addBlock: 'INSERT INTO blocks (id, data) VALUES (?, ?)',
  removeChunk: 'DELETE FROM chunks WHERE id = ?',
  removeBlocks: 'DELETE FROM blocks WHERE id >= ? AND id < ?',
  block: 'SELECT data FROM blocks WHERE id = ?',
  find: `SELECT id, level, first_row AS firstRow, end_row AS endRow, length, start_ns AS startNs, end_ns AS endNs, codec
    FROM chunks
    WHERE stream = :stream AND level = :level AND first_row < :endRow AND end_row > :firstRow AND first_row >= coalesce(
      (SELECT max(first_row) FROM chunks WHERE stream = :stream AND level = :level AND first_row <= :firstRow), 0)
    ORDER BY first_row`,
};

/** Streams and their compressed chunks in SQLite. */
export class ChunkTable {
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #cacheKey = tablesOpened++;

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
  }

  addStream(table: Table): Stream {
    const id = Number(this.#sql.addStream.run(JSON.stringify(table)).lastInsertRowid);
    return { id, table, startNs: Infinity, endNs: -Infinity };
  }

  streams(): Stream[] {
    const rows = this.#sql.streams.all() as {
      id: number;
      description: string;
      startNs: number | null;
      endNs: number | null;
    }[];
    return rows.map(({ id, description, startNs, endNs }) => ({
      id,
      table: readDescription(tableDescription, description),
      startNs: startNs ?? Infinity,
      endNs: endNs ?? -Infinity,
    }));
  }

  /** Replaces what was written of the chunk, whole or in parts, while it was still open. */
  put(stream: Stream, chunk: Chunk): void {
    const { level, firstRow, endRow, length, startNs, endNs } = chunk;
    for (const earlier of this.#sql.chunksFrom.pluck().all(stream.id, level, firstRow) as number[])
      this.remove(earlier);
    const id = Number(
      this.#sql.addChunk.run(stream.id, level, firstRow, endRow, length, startNs, endNs).lastInsertRowid,
    );
    let bytes = 0;
    for (let block = 0; block <= stream.table.columns.length; block++) {
      const values = block === 0 ? chunk.times() : chunk.column(block - 1);
      const data = pack(values, length, blockLayout(stream.table, level, block).recordBytes);
      this.#sql.addBlock.run(id * BLOCKS_PER_CHUNK + block, data);
      bytes += data.length;
    }
    this.#sql.setBytes.run(bytes, id);
    this.#sql.extendStream.run(stream.startNs, stream.endNs, stream.id);
  }

  remove(chunkId: number): void {
    this.#sql.removeChunk.run(chunkId);
    this.#sql.removeBlocks.run(chunkId * BLOCKS_PER_CHUNK, (chunkId + 1) * BLOCKS_PER_CHUNK);
  }

  find(stream: Stream, level: number, { firstRow, endRow }: RowRange): Chunk[] {
    const rows = this.#sql.find.all({ stream: stream.id, level, firstRow, endRow }) as ChunkRow[];
    return rows.map((row) => {
      const possible = row.length > 0 && row.length <= (level === 0 ? MAX_CHUNK_ROWS : MAX_CHUNK_NODES);
      if (!possible || !Number.isInteger(row.length)) throw damaged('a chunk has an impossible length');
      const blocks: ColumnData[] = [];
      const read = (block: number): ColumnData => (blocks[block] ??= this.#readBlock(stream.table, row, block));
      const { firstRow, endRow, length, startNs, endNs } = row;
      return {
        level,
        firstRow,
        endRow,
        length,
        startNs,
        endNs,
        times: () => read(0) as Float64Array,
        column: (position) => read(position + 1),
      };
    });
  }

  /** Checks every block against its checksum, and unpacks none. */
  verify({ id, table }: Stream): void {
    for (const chunk of this.#sql.chunksOf.pluck().all(id) as number[]) {
      for (let block = 0; block <= table.columns.length; block++) {
        checkBlock(this.#sql.block.pluck().get(chunk * BLOCKS_PER_CHUNK + block));
      }
    }
  }

  #readBlock(table: Table, chunk: ChunkRow, block: number): ColumnData {
    const id = chunk.id * BLOCKS_PER_CHUNK + block;
    // A rolled-back chunk's id is used again, so the key names its rows too.
    const key = `${this.#cacheKey} ${id} ${chunk.level} ${chunk.endRow}`;
    let values = decoded.get(key);
    if (!values) {
      const { type, recordBytes } = blockLayout(table, chunk.level, block);
      values = new arrayOfType[type](unpack(chunk.codec, this.#sql.block.pluck().get(id), chunk.length, recordBytes));
      decoded.set(key, values);
    }
    return values;
  }
}
