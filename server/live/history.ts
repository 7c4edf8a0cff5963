import type { Database } from 'better-sqlite3';
import type { Logger } from 'pino';
import type { Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Span, SpanBatch } from '../../shared/model/sink.ts';
import { readWallOrigin, writeSegment } from '../storage/axis.ts';
import { ChunkTable } from '../storage/chunk-table.ts';
import {
  NodeTime,
  ROWS_PER_NODE,
  RowTime,
  Summary,
  TOP_LEVEL,
  nodeLengthNs,
  type Chunk,
  type RowRange,
  type Stream,
} from '../storage/chunk.ts';
import type { Pyramid } from '../storage/pyramid.ts';
import { SpanReader } from '../storage/span-reader.ts';
import { SpanWriter } from '../storage/span-writer.ts';
import { pruneHistory, usedBytes } from './history-budget.ts';

/**
 * The finest level that is saved has nodes of at least the first length, which bounds what is written at any sampling
 * rate. If they would pass the second, too much would wait in memory for its node, and the rows are saved instead.
 */
const FINEST_NODE_NS = { least: 50e6, most: 600e6 };

function finestKeptLevel(table: Table): number {
  const level = ROWS_PER_NODE.findIndex((rows) => rows * (table.periodNs ?? Infinity) >= FINEST_NODE_NS.least);
  if (level === 1 && nodeLengthNs(table, level)! > FINEST_NODE_NS.most) return 0;
  return level < 0 ? TOP_LEVEL : level;
}

export const isSaved = (table: Table, level: number): boolean => level >= finestKeptLevel(table);

/** How far an open chunk has been saved. */
type Progress = Pick<Chunk, 'length' | 'endRow'>;

function tailOf(chunk: Chunk, saved: Progress): Chunk {
  const { level, endRow, length, startNs, endNs } = chunk;
  const [timeSize, valueSize] = level === 0 ? [RowTime.size, 1] : [NodeTime.size, Summary.size];
  return {
    ...{ level, firstRow: saved.endRow, endRow, length: length - saved.length, startNs, endNs },
    times: () => chunk.times().subarray(saved.length * timeSize),
    column: (position) => chunk.column(position).subarray(saved.length * valueSize),
  };
}

/** The live timeline's coarse levels, spans and gaps on disk, under a budget. A failing disk never stops live data. */
export class History {
  readonly wallOriginNs: bigint | null;
  readonly earlierStreams: Stream[];
  readonly spans: SpanReader;
  /** Nothing is pruned while there are any. */
  readers = 0;
  readonly #db: Database;
  readonly #chunks: ChunkTable;
  readonly #budgetBytes: number;
  readonly #log: Logger;
  /** This run's streams as the file knows them. */
  readonly #saved = new Map<Stream, Stream>();
  #progress = new WeakMap<Chunk, Progress>();
  #spanWriter: SpanWriter;
  #failing = false;

  constructor(db: Database, budgetBytes: number, log: Logger) {
    db.exec('DELETE FROM streams WHERE id NOT IN (SELECT stream FROM chunks)');
    this.#db = db;
    this.#budgetBytes = budgetBytes;
    this.#log = log;
    this.#chunks = new ChunkTable(db);
    this.#spanWriter = new SpanWriter(db);
    this.spans = new SpanReader(db, () => this.#spanWriter.filling);
    this.wallOriginNs = readWallOrigin(db);
    this.earlierStreams = this.#chunks.streams();
    for (const stream of this.earlierStreams) this.#saved.set(stream, stream);
  }

  find(stream: Stream, level: number, rows: RowRange): Chunk[] {
    const saved = this.#saved.get(stream);
    return saved ? this.#chunks.find(saved, level, rows) : [];
  }

  addSegment(segment: Segment, axisNs: number): void {
    this.#write(() => writeSegment(this.#db, segment, axisNs));
  }

  addChunk(stream: Stream, chunk: Chunk): void {
    if (!isSaved(stream.table, chunk.level)) return;
    this.#write(() => {
      const saved = this.#saved.get(stream) ?? this.#chunks.addStream(stream.table);
      this.#saved.set(stream, saved);
      this.#chunks.put({ ...stream, id: saved.id }, chunk);
    });
  }

  addSpan(span: Span<number>): void {
    this.#write(() => this.#spanWriter.span(span));
  }

  addSpans(batch: SpanBatch, baseNs: number): void {
    this.#write(() => this.#spanWriter.spans(batch, baseNs));
  }

  addGap(gap: Gap<number>): void {
    this.#write(() => this.#spanWriter.gap(gap));
  }

  /** Lets `spans` load every track so far. */
  flushTracks(): void {
    this.#write(() => this.#spanWriter.flushTracks());
  }

  /** Adds only what is new in each open chunk. The whole chunk replaces those parts when it is sealed. */
  commit(pyramids: Iterable<Pyramid>): void {
    for (const pyramid of pyramids) {
      const open = pyramid.open[finestKeptLevel(pyramid.stream.table)];
      const saved = open && this.#progress.get(open);
      if (!open || saved?.length === open.length) continue;
      this.#progress.set(open, { length: open.length, endRow: open.endRow });
      this.addChunk(pyramid.stream, saved ? tailOf(open, saved) : open);
    }
    if (!this.#db.inTransaction) return;
    this.#write(() => {
      this.#spanWriter.flush();
      if (this.readers === 0 && usedBytes(this.#db) > this.#budgetBytes) {
        pruneHistory(this.#db, this.#chunks, this.#budgetBytes);
        // It remembers names that may now be gone.
        this.#spanWriter = new SpanWriter(this.#db);
      }
      this.#db.exec('COMMIT');
      if (this.#failing) this.#log.info('The history is being saved again');
      this.#failing = false;
    });
  }

  close(): void {
    this.#db.close();
  }

  #write(change: () => void): void {
    try {
      if (!this.#db.inTransaction) this.#db.exec('BEGIN');
      change();
    } catch (error) {
      if (!this.#failing) this.#log.error({ err: error }, 'The history cannot be saved');
      this.#failing = true;
      this.#forgetUncommitted();
    }
  }

  #forgetUncommitted(): void {
    if (this.#db.inTransaction) this.#db.exec('ROLLBACK');
    const committed = new Set(this.#chunks.streams().map(({ id }) => id));
    for (const [stream, { id }] of this.#saved) if (!committed.has(id)) this.#saved.delete(stream);
    this.#progress = new WeakMap();
    this.spans.blocks.forget();
    this.#spanWriter = new SpanWriter(this.#db);
  }
}
