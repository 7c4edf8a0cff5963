import type { Database, Statement } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { sumOf } from '../../shared/base/numbers.ts';
import type { ColumnData, Table } from '../../shared/model/series.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import {
  JOINED_CODEC,
  canJoin,
  isJoined,
  joinedBlock,
  separateBlocks,
  unpackJoined,
  unpackSeparate,
} from './chunk-blocks.ts';
import { MAX_CHUNK_NODES, MAX_CHUNK_ROWS, NodeTime, RowTime, type Chunk, type RowRange, type Stream } from './chunk.ts';
import { CODEC, checkBlock } from './codec.ts';
import { damaged } from '../system/damaged-file.ts';
import { MAX_COLUMNS, readDescription, tableDescription } from './descriptions.ts';
import type { MemoryChunk } from './memory-chunk.ts';
import { prepareAll } from './statements.ts';

/** A chunk's blocks have consecutive ids: its times, then each column. */
const BLOCKS_PER_CHUNK = MAX_COLUMNS + 1;

/** Shared by every open file, so that memory does not grow with their number. */
const decoded = new LRUCache<string, ColumnData[]>({
  maxSize: 48 * 2 ** 20,
  sizeCalculation: (arrays) => sumOf(arrays, ({ byteLength }) => byteLength + 256),
});
let tablesOpened = 0;

/** The time range of a chunk's records from `first` on. */
function rangeFrom(chunk: Chunk, first: number): TimeRange {
  const [size, earliest, latest] =
    chunk.level === 0
      ? [RowTime.size, RowTime.endNs, RowTime.endNs]
      : [NodeTime.size, NodeTime.firstNs, NodeTime.lastNs];
  const [times, range] = [chunk.times(), { startNs: Infinity, endNs: -Infinity }];
  for (let at = first * size; at < chunk.length * size; at += size) {
    range.startNs = Math.min(range.startNs, times[at + earliest]);
    range.endNs = Math.max(range.endNs, times[at + latest]);
  }
  return range;
}

type ChunkRow = Omit<Chunk, 'times' | 'column'> & { id: number; codec: string };

const statements = {
  addStream: 'INSERT INTO streams (description) VALUES (?)',
  extendStream: `UPDATE streams SET start_ns = :startNs, end_ns = :endNs
    WHERE id = :id AND (start_ns IS NOT :startNs OR end_ns IS NOT :endNs)`,
  streams: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM streams ORDER BY id',
  chunksOf: 'SELECT id, codec FROM chunks WHERE stream = ?',
  chunksFrom: 'SELECT id FROM chunks WHERE stream = ? AND level = ? AND first_row >= ?',
  addChunk: `INSERT INTO chunks (stream, level, first_row, end_row, length, start_ns, end_ns, codec, bytes)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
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
  readonly #readsOnce: boolean;
  readonly #cacheKey = tablesOpened++;
  /** How far each open chunk has been written. */
  #progress = new WeakMap<Chunk, Pick<Chunk, 'length' | 'endRow'>>();
  /** Chunks that are gone, and whose blocks wait for `removeReplaced`. */
  readonly #replaced: number[] = [];

  /** One that reads each chunk once has no use for the cache. */
  constructor(db: Database, { readsOnce = false } = {}) {
    this.#readsOnce = readsOnce;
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
    this.#addSeparate(stream, chunk, separateBlocks(stream.table, chunk, 0));
  }

  /** Whether an open chunk has more than `putNew` has written. */
  hasNew(chunk: Chunk): boolean {
    return this.#progress.get(chunk)?.length !== chunk.length;
  }

  /** Adds only what is new in an open chunk, as a chunk of its own. */
  putNew(stream: Stream, chunk: MemoryChunk): void {
    const { length: first, endRow: firstRow } = this.#progress.get(chunk) ?? { length: 0, endRow: chunk.firstRow };
    const { level, endRow, length } = chunk;
    if (first === length) return;
    const part = { level, firstRow, endRow, length: length - first, ...rangeFrom(chunk, first) };
    if (canJoin(stream.table, part)) {
      const block = joinedBlock(stream.table, chunk, first);
      this.#sql.addBlock.run(this.#add(stream, part, JOINED_CODEC, block.length) * BLOCKS_PER_CHUNK, block);
    } else this.#addSeparate(stream, part, separateBlocks(stream.table, chunk, first));
    this.#progress.set(chunk, { length, endRow });
  }

  /**
   * Removes the blocks of replaced chunks, which must be done before a commit. It is cheapest just before, since SQLite
   * has to journal the pages that one transaction both frees and fills again.
   */
  removeReplaced(): void {
    for (const id of this.#replaced.splice(0)) this.#removeBlocks(id);
  }

  /** After a rollback, so that open chunks are written from their beginnings. */
  forgetProgress(): void {
    this.#progress = new WeakMap();
    this.#replaced.length = 0;
  }

  remove(chunkId: number): void {
    this.#sql.removeChunk.run(chunkId);
    this.#removeBlocks(chunkId);
  }

  find(stream: Stream, level: number, { firstRow, endRow }: RowRange): Chunk[] {
    const rows = this.#sql.find.all({ stream: stream.id, level, firstRow, endRow }) as ChunkRow[];
    return rows.map((row) => {
      const possible = row.length > 0 && row.length <= (level === 0 ? MAX_CHUNK_ROWS : MAX_CHUNK_NODES);
      if (!possible || !Number.isInteger(row.length)) throw damaged('a chunk has an impossible length');
      const blocks: ColumnData[] = [];
      const read = (block: number): ColumnData => (blocks[block] ??= this.#readArray(stream.table, row, block));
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
    for (const chunk of this.#sql.chunksOf.all(id) as Pick<ChunkRow, 'id' | 'codec'>[]) {
      const blocks = isJoined(chunk.codec) ? 1 : table.columns.length + 1;
      for (let block = 0; block < blocks; block++) {
        checkBlock(this.#sql.block.pluck().get(chunk.id * BLOCKS_PER_CHUNK + block));
      }
    }
  }

  /** Replaces the chunks from its first row on, and gives its id. */
  #add(stream: Stream, chunk: Omit<Chunk, 'times' | 'column'>, codec: string, bytes: number): number {
    const { level, firstRow, endRow, length, startNs, endNs } = chunk;
    for (const earlier of this.#sql.chunksFrom.pluck().all(stream.id, level, firstRow) as number[]) {
      this.#sql.removeChunk.run(earlier);
      this.#replaced.push(earlier);
    }
    this.#sql.extendStream.run({ id: stream.id, startNs: stream.startNs, endNs: stream.endNs });
    const added = this.#sql.addChunk.run(stream.id, level, firstRow, endRow, length, startNs, endNs, codec, bytes);
    return Number(added.lastInsertRowid);
  }

  #addSeparate(stream: Stream, chunk: Omit<Chunk, 'times' | 'column'>, blocks: Iterable<Buffer>): void {
    const id = this.#add(stream, chunk, CODEC, 0);
    let [block, bytes] = [0, 0];
    for (const data of blocks) {
      this.#sql.addBlock.run(id * BLOCKS_PER_CHUNK + block++, data);
      bytes += data.length;
    }
    this.#sql.setBytes.run(bytes, id);
  }

  #removeBlocks(chunkId: number): void {
    this.#sql.removeBlocks.run(chunkId * BLOCKS_PER_CHUNK, (chunkId + 1) * BLOCKS_PER_CHUNK);
  }

  #readArray(table: Table, chunk: ChunkRow, array: number): ColumnData {
    const joined = isJoined(chunk.codec);
    const id = chunk.id * BLOCKS_PER_CHUNK + (joined ? 0 : array);
    // A rolled-back chunk's id is used again, so the key names its rows too.
    const key = `${this.#cacheKey} ${id} ${chunk.level} ${chunk.firstRow} ${chunk.endRow} ${joined}`;
    let arrays = decoded.get(key);
    if (!arrays) {
      const block = this.#sql.block.pluck().get(id);
      arrays = joined ? unpackJoined(table, chunk, block) : [unpackSeparate(table, chunk, array, block)];
      if (joined || !this.#readsOnce) decoded.set(key, arrays);
    }
    return arrays[joined ? array : 0];
  }
}
