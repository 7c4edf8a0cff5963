import type { Database } from 'better-sqlite3';
import type { Batch, Table } from '../../shared/model/series.ts';
import type { Gap, Segment, Sink, Span, SpanBatch } from '../../shared/model/sink.ts';
import { Axis, readWallOrigin, writeSegment } from './axis.ts';
import { seal, unseal } from './checksums.ts';
import { ChunkTable } from './chunk-table.ts';
import type { Pyramid } from './pyramid.ts';
import { Pyramids } from './pyramids.ts';
import { TimelineReader } from './reader.ts';
import { SEALED_TIMELINE_TABLES, createTimelineTables } from './schema.ts';
import { SpanWriter } from './span-writer.ts';

const PARTS_PER_COMMIT = 128;

export interface WriterOptions {
  /** Whether rows arrive as they are sampled, with frequent commits. */
  live?: boolean;
  /** The source's clock at the axis' zero. By default, that of the first segment. */
  zeroNs?: bigint;
}

/** Writes a timeline at full rate into a SQLite database. It keeps a transaction open between commits. */
export class TimelineWriter implements Sink {
  readonly #db: Database;
  readonly #live: boolean;
  readonly #axis: Axis;
  readonly #chunks: ChunkTable;
  readonly #spans: SpanWriter;
  readonly #pyramids: Pyramids;
  readonly #changed = new Set<Pyramid>();

  constructor(db: Database, { live = false, zeroNs }: WriterOptions = {}) {
    createTimelineTables(db);
    unseal(db, SEALED_TIMELINE_TABLES);
    db.exec('DELETE FROM trace_blocks');
    this.#db = db;
    this.#live = live;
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
    this.#spans.span(this.#axis.placeInterval(span));
  }

  spans(batch: SpanBatch): void {
    this.#begin();
    this.#spans.spans(batch, this.#axis.place(batch.baseNs));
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
      if (open[0]) this.#chunks.putNew(stream, open[0]);
    }
    this.#changed.clear();
    this.#spans.flush();
    this.#chunks.removeReplaced();
    if (this.#db.inTransaction) this.#db.exec('COMMIT');
  }

  /** Completes every level, commits and adds checksums. The database stays open. */
  finish(): void {
    for (const pyramid of this.#pyramids.all()) {
      pyramid.seal();
      // So that the next one's chunks fill that room, which would otherwise stay empty.
      this.#chunks.removeReplaced();
    }
    this.commit();
    this.#begin();
    let parts = 0;
    // Sums count only once all are there, so a live file need not hold them in memory, and its readers off, until then.
    new TimelineReader(this.#db, { readsOnce: true }).storeSums(() => {
      if (this.#live && ++parts % PARTS_PER_COMMIT === 0) this.#db.exec('COMMIT; BEGIN IMMEDIATE');
    });
    seal(this.#db, SEALED_TIMELINE_TABLES);
    this.#db.exec('COMMIT');
  }

  #begin(): void {
    if (!this.#db.inTransaction) this.#db.exec('BEGIN IMMEDIATE');
  }
}
