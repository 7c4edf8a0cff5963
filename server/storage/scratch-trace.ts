import Database from 'better-sqlite3';
import type { Span, SpanBatch } from '../../shared/model/sink.ts';
import { TraceColumns } from '../../shared/trace/columns.ts';
import type { TraceFacts } from '../../shared/trace/facts.ts';
import { factsOf } from '../../shared/trace/find-facts.ts';
import { ALL_TIME } from './replay.ts';
import { createTimelineTables } from './schema.ts';
import { SpanReader, type SpanTotal } from './span-reader.ts';
import { SpanWriter } from './span-writer.ts';
import { TraceWindows } from './trace-windows.ts';

/** Holds spans that come in any order until they can be explained. Their clock is the axis. */
export class ScratchTrace {
  #held?: { db: Database.Database; writer: SpanWriter };

  span(span: Span): void {
    this.#writer().span({ ...span, startNs: Number(span.startNs), endNs: Number(span.endNs) });
  }

  spans(batch: SpanBatch): void {
    this.#writer().spans(batch, Number(batch.baseNs));
  }

  /** Gives their totals and what `explain` makes of them, and lets them go. */
  finish<Result>(onTotal: (total: SpanTotal) => void, explain: (facts: TraceFacts) => Result): Result {
    if (!this.#held) return explain(factsOf(new TraceColumns(), () => []));
    const { db, writer } = this.#held;
    this.#held = undefined;
    try {
      writer.flush();
      const spans = new SpanReader(db);
      spans.loadTracks();
      for (const total of spans.totals(ALL_TIME)) onTotal(total);
      const windows = new TraceWindows(spans);
      return explain(factsOf(windows.columns, () => windows.all()));
    } finally {
      db.close();
    }
  }

  #writer(): SpanWriter {
    if (!this.#held) {
      // SQLite keeps a nameless database in its cache, and then in a temporary file that it has already unlinked.
      const db = new Database('');
      createTimelineTables(db);
      db.exec('BEGIN');
      this.#held = { db, writer: new SpanWriter(db) };
    }
    return this.#held.writer;
  }
}
