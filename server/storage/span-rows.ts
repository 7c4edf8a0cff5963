// The table `spans` has a row for each span with an id and, in a file before version 3, for every span. There each is
// under the first scale s for which it lasts at most 2^s ns, and `span_cells` has the crowds. It is read as blocks.
import type { Database, Statement } from 'better-sqlite3';
import type { SpanKind } from '../../shared/model/sink.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { SpanField, type SpanBlock } from './span-block.ts';
import { CELL_SCALES, UNBOUNDED_SCALE } from './span-scales.ts';
import { prepareAll } from './statements.ts';

const PAGE_ROWS = 4096;
const ALL_SCALES = [...CELL_SCALES, UNBOUNDED_SCALE];
const SELECT =
  'SELECT id, key, track, start_ns AS startNs, end_ns AS endNs, name, details, role, correlation FROM spans';

const statements = {
  page: `${SELECT}
    WHERE scale = :scale AND (start_ns, track, id) > (:afterNs, :afterTrack, :afterId)
      AND start_ns <= :endNs AND end_ns >= :startNs
    ORDER BY start_ns, track, id LIMIT ${PAGE_ROWS}`,
  latest: `${SELECT} WHERE scale = ${UNBOUNDED_SCALE} AND end_ns >= :sinceNs
      AND track IN (SELECT id FROM tracks WHERE description ->> 'kind' = :kind)
    ORDER BY start_ns DESC LIMIT :limit`,
  linking: `${SELECT} WHERE correlation IN (SELECT value FROM json_each(?))`,
  nthLatest: `SELECT start_ns FROM spans WHERE scale = :scale AND start_ns BETWEEN :startNs AND :endNs
    ORDER BY start_ns DESC LIMIT 1 OFFSET :count`,
  crowds: `SELECT key, cells.track, cells.start_ns AS startNs, cells.end_ns AS endNs, name, details, role, correlation, count
    FROM span_cells AS cells CROSS JOIN spans ON spans.scale IN (${CELL_SCALES.join()}) AND spans.scale <= cells.scale
      AND spans.start_ns = cells.start_ns AND spans.track = cells.track
    WHERE cells.scale = ? AND cell BETWEEN ? AND ? GROUP BY cell, cells.track`,
};

interface Row extends TimeRange {
  id: number;
  key: string | null;
  track: number;
  name: number;
  details: string | null;
  role: number | null;
  correlation: number | null;
  count?: number;
}

function blockOf(rows: Row[]): SpanBlock {
  const records = new Float64Array(rows.length * SpanField.size);
  rows.forEach(({ startNs, endNs, correlation, count = 1 }, row) => {
    const at = row * SpanField.size;
    records[at + SpanField.type] = row;
    records[at + SpanField.count] = count;
    records[at + SpanField.startNs] = startNs;
    records[at + SpanField.endNs] = endNs;
    records[at + SpanField.correlation] = correlation ?? 0;
  });
  return {
    length: rows.length,
    records,
    types: rows.map(({ track, name, role }) => ({ track, name, role: (role ?? -1) + 1, numbers: 0 })),
    numbers: new Float64Array(),
    keys: rows.map(({ key }) => key),
    details: (type) => rows[type].details ?? '',
  };
}

export class SpanRows {
  readonly #sql: Record<keyof typeof statements, Statement>;

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
  }

  /** Page by page, so that the connection is free between pages and memory stays flat. */
  *touching({ startNs, endNs }: TimeRange, cellScale: number): Generator<SpanBlock> {
    if (cellScale > 0) {
      const [first, last] = [startNs, endNs].map((timeNs) => Math.floor(timeNs / 2 ** cellScale));
      yield blockOf(this.#sql.crowds.all(cellScale, first - 1, last) as Row[]);
    }
    for (const scale of ALL_SCALES.filter((each) => each > cellScale)) {
      let after = { afterNs: startNs - 2 ** scale, afterTrack: 0, afterId: 0 };
      for (;;) {
        const page = this.#sql.page.all({ scale, startNs, endNs, ...after }) as Row[];
        if (page.length > 0) yield blockOf(page);
        if (page.length < PAGE_ROWS) break;
        const last = page[PAGE_ROWS - 1];
        after = { afterNs: last.startNs, afterTrack: last.track, afterId: last.id };
      }
    }
  }

  linking(correlations: number[]): SpanBlock {
    return blockOf(this.#sql.linking.all(JSON.stringify(correlations)) as Row[]);
  }

  latest(kind: SpanKind, sinceNs: number, limit: number): SpanBlock {
    return blockOf(this.#sql.latest.all({ kind, sinceNs, limit }) as Row[]);
  }

  /** From when on a range holds no more than `count` rows of each scale, or minus infinity. */
  startOfLatest({ startNs, endNs }: TimeRange, count: number): number {
    const nth = this.#sql.nthLatest.pluck();
    return Math.max(...ALL_SCALES.map((scale) => (nth.get({ scale, startNs, endNs, count }) as number) ?? -Infinity));
  }
}
