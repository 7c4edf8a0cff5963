import type { Database } from 'better-sqlite3';
import type { Batch, Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Sink, Span } from '../../shared/model/sink.ts';
import { TraceColumns } from '../../shared/trace/columns.ts';
import { Axis, readWallOrigin, writeSegment } from './axis.ts';
import { seal, unseal } from './checksums.ts';
import { ChunkTable } from './chunk-table.ts';
import type { Pyramid } from './pyramid.ts';
import { Pyramids } from './pyramids.ts';
import { SEALED_TIMELINE_TABLES, createTimelineTables } from './schema.ts';
import { SpanWriter } from './span-writer.ts';
import { writeTraceBlocks } from './trace-blocks.ts';

export interface WriterOptions {
  /** Whether rows arrive as they are sampled, with frequent commits. */
  live?: boolean;
  /** The source's clock at the axis' zero. By default, that of the first segment. */
  zeroNs?: bigint;
}

/** Writes a timeline at full rate into a SQLite database. It keeps a transaction open between commits. */
export class TimelineWriter implements Sink {
  readonly #db: Database;
  readonly #axis: Axis;
  readonly #chunks: ChunkTable;
  readonly #spans: SpanWriter;
  readonly #pyramids: Pyramids;
  readonly #changed = new Set<Pyramid>();
  /** Undefined if the file had spans before, as its facts would then be of only a part. */
  readonly #trace?: TraceColumns;

  constructor(db: Database, { live = false, zeroNs }: WriterOptions = {}) {
    createTimelineTables(db);
    unseal(db, SEALED_TIMELINE_TABLES);
    if (db.prepare('SELECT 1 FROM spans').get()) db.exec('DELETE FROM trace_blocks');
    else this.#trace = new TraceColumns();
    this.#db = db;
    this.#axis = new Axis(readWallOrigin(db), zeroNs);
    this.#chunks = new ChunkTable(db);
    this.#spans = new SpanWriter(db);
    this.#pyramids = new Pyramids({
      live,
      queried: false,
      openStream: (table) => this.#chunks.addStream(table),
      onSealed: (stream, chunk) => {
        this.#begin();
        this.#chunks.put(stream, chunk);
        chunk.release();
      },
    });
  }

  /** Where a time on the source's clock lies on the axis. */
  place(clockNs: bigint): number {
    return this.#axis.place(clockNs);
  }

  segment(segment: Segment): void {
    this.#begin();
    this.#axis.enter(segment);
    writeSegment(this.#db, segment, this.#axis.place(segment.clockNs));
  }

  declare(table: Table): void {
    this.#begin();
    this.#pyramids.declare(table);
  }

  append(batch: Batch): void {
    this.#changed.add(this.#pyramids.append(batch, this.#axis.place(batch.baseNs)));
  }

  span(span: Span): void {
    this.#begin();
    const placed = this.#axis.placeInterval(span);
    this.#spans.span(placed);
    this.#trace?.add(placed);
  }

  gap(gap: Gap): void {
    this.#begin();
    this.#spans.gap(this.#axis.placeInterval(gap));
  }

  /** Makes everything so far survive the death of this process. */
  commit(): void {
    for (const { stream, open } of this.#changed) {
      this.#begin();
      // Readers make up for the coarser levels' unwritten ends from these rows.
      if (open[0]) this.#chunks.put(stream, open[0]);
    }
    this.#changed.clear();
    this.#spans.flush();
    if (this.#db.inTransaction) this.#db.exec('COMMIT');
  }

  /** Completes every level, commits and adds checksums. The database stays open. */
  finish(): void {
    for (const pyramid of this.#pyramids.all()) pyramid.seal();
    this.commit();
    const complete = this.#db.transaction(() => {
      if (this.#trace?.isTrace) writeTraceBlocks(this.#db, this.#trace);
      seal(this.#db, SEALED_TIMELINE_TABLES);
    });
    complete.immediate();
  }

  #begin(): void {
    if (!this.#db.inTransaction) this.#db.exec('BEGIN IMMEDIATE');
  }
}
