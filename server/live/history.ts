import type { Database } from 'better-sqlite3';
import type { Logger } from 'pino';
import { remember } from '../../shared/base/remember.ts';
import type { Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Span, SpanBatch } from '../../shared/model/sink.ts';
import { readWallOrigin, writeSegment } from '../storage/axis.ts';
import { ChunkTable } from '../storage/chunk-table.ts';
import { ROWS_PER_NODE, TOP_LEVEL, nodeLengthNs, type Chunk, type RowRange, type Stream } from '../storage/chunk.ts';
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
    if (isSaved(stream.table, chunk.level)) this.#write(() => this.#chunks.put(this.#inFile(stream), chunk));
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
    for (const { stream, open } of pyramids) {
      const chunk = open[finestKeptLevel(stream.table)];
      if (chunk && this.#chunks.hasNew(chunk)) this.#write(() => this.#chunks.putNew(this.#inFile(stream), chunk));
    }
    if (!this.#db.inTransaction) return;
    this.#write(() => {
      this.#spanWriter.flush();
      this.#chunks.removeReplaced();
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

  #inFile(stream: Stream): Stream {
    return { ...stream, id: remember(this.#saved, stream, () => this.#chunks.addStream(stream.table)).id };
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
    this.#chunks.forgetProgress();
    this.spans.blocks.forget();
    this.#spanWriter = new SpanWriter(this.#db);
  }
}
