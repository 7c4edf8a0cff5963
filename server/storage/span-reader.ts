import type { Database, Statement } from 'better-sqlite3';
import { spanRoles, type Gap, type Span } from '../../shared/model/sink.ts';
import { spanTrackId, type SpanTrack, type TimeRange, type TrackSpan } from '../../shared/model/timeline.ts';
import { nameMatcher, type SpanMatches, type SpanSearch } from '../../shared/trace/search.ts';
import { gapDescription, readDescription, spanDetails, trackDescription } from './descriptions.ts';
import { CELL_SCALES, UNBOUNDED_SCALE } from './span-scales.ts';
import { prepareAll } from './statements.ts';

const PAGE_ROWS = 4096;
const MAX_LINKED = 1000;
const PAGE_MATCHES = 100;
const ALL_SCALES = [...CELL_SCALES, UNBOUNDED_SCALE];
const SELECT_SPANS = `SELECT spans.id, key, track, start_ns AS startNs, end_ns AS endNs, names.name, details, role, correlation
  FROM spans CROSS JOIN names ON names.id = spans.name`;
const IS_MATCH = `scale IN (${ALL_SCALES.join()}) AND start_ns >= :sinceNs AND spans.name IN (SELECT value FROM json_each(:names))`;

const statements = {
  tracks: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM tracks ORDER BY id',
  shortestAt: `${SELECT_SPANS} WHERE scale IN (${CELL_SCALES.join()}) AND start_ns = ? AND track = ? ORDER BY scale LIMIT 1`,
  page: `${SELECT_SPANS}
    WHERE scale = :scale AND (start_ns, track, spans.id) > (:afterNs, :afterTrack, :afterId)
      AND start_ns <= :endNs AND end_ns >= :startNs
    ORDER BY start_ns, track, spans.id LIMIT ${PAGE_ROWS}`,
  latest: `${SELECT_SPANS} WHERE scale = ${UNBOUNDED_SCALE} AND end_ns >= :sinceNs
      AND track IN (SELECT id FROM tracks WHERE description ->> 'kind' = :kind)
    ORDER BY start_ns DESC LIMIT :limit`,
  totals: `SELECT track, (SELECT name FROM names WHERE id = spans.name) AS name, count(*) AS count,
      min(start_ns) AS startNs, max(end_ns) AS endNs,
      total(end_ns - start_ns) AS totalNs, min(end_ns - start_ns) AS minNs, max(end_ns - start_ns) AS maxNs
    FROM spans WHERE scale = :scale AND start_ns BETWEEN :afterNs AND :endNs AND end_ns >= :startNs
    GROUP BY track, spans.name`,
  linked: `${SELECT_SPANS} WHERE correlation = ? LIMIT ${MAX_LINKED}`,
  correlations: `SELECT correlation FROM spans
    WHERE scale IN (${ALL_SCALES.join()}) AND start_ns BETWEEN :startNs AND :endNs AND track = :track AND correlation IS NOT NULL
    LIMIT :limit`,
  around: `${SELECT_SPANS}
    WHERE scale = :scale AND start_ns BETWEEN :afterNs AND :ns AND end_ns >= :ns AND track = :track`,
  nthLatest: `SELECT start_ns FROM spans WHERE scale = :scale AND start_ns BETWEEN :startNs AND :endNs
    ORDER BY start_ns DESC LIMIT 1 OFFSET :count`,
  names: 'SELECT id, name FROM names',
  matchCounts: `SELECT count(*) AS total, total(start_ns < :fromNs) AS earlier FROM spans WHERE ${IS_MATCH}`,
  matches: `${SELECT_SPANS} WHERE ${IS_MATCH} ORDER BY start_ns, end_ns DESC, spans.id LIMIT ${PAGE_MATCHES} OFFSET :first`,
  cells: `SELECT track, count, start_ns AS startNs, end_ns AS endNs FROM span_cells
    WHERE scale = ? AND cell BETWEEN ? AND ?`,
  gaps: `SELECT start_ns AS startNs, end_ns AS endNs, description FROM gaps
    WHERE end_ns >= ? AND start_ns <= ? ORDER BY start_ns`,
};

interface SpanRow extends TimeRange {
  id: number;
  key: string | null;
  track: number;
  name: string;
  details: string | null;
  role: number | null;
  correlation: number | null;
}

/** Spans of one track that start in the same stretch of time. `first` is the earliest, unless a cell stands for it. */
type Crowd = Pick<SpanRow, 'track' | 'startNs' | 'endNs'> & { count: number; first?: SpanRow };

/** Spans of one kind and name: how many they are, how long they last, and the range that holds them. */
export interface SpanTotal extends TimeRange, Pick<Span, 'kind' | 'name'> {
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
}

export class SpanReader {
  readonly #sql: Record<keyof typeof statements, Statement>;
  #tracks = new Map<number, SpanTrack>();

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
  }

  /** Reads the tracks afresh. Spans of tracks that came later are not seen until this is called again. */
  loadTracks(): (SpanTrack & TimeRange)[] {
    const rows = this.#sql.tracks.all() as ({ id: number; description: string } & TimeRange)[];
    this.#tracks = new Map();
    return rows.map(({ id, description, ...extent }) => {
      const described = readDescription(trackDescription, description);
      const track = { id: spanTrackId(described), ...described };
      this.#tracks.set(id, track);
      return { ...track, ...extent };
    });
  }

  /** Every span that touches the range, in no useful order. */
  *all(range: TimeRange): Generator<Span<number>> {
    for (const row of this.#rows(ALL_SCALES, range)) {
      if (this.#tracks.has(row.track)) yield this.#toSpan(row);
    }
  }

  /** From when on a range holds no more than `count` spans of each scale. Undefined if all of it does. */
  startOfLatest({ startNs, endNs }: TimeRange, count: number): number | undefined {
    const starts = ALL_SCALES.flatMap(
      (scale) => (this.#sql.nthLatest.pluck().get({ scale, startNs, endNs, count }) as number | undefined) ?? [],
    );
    return starts.length > 0 ? Math.max(...starts) : undefined;
  }

  track(id: string): SpanTrack | undefined {
    return this.#tracks.get(this.#rowOf(id));
  }

  /** The other threads of a host thread's process. */
  siblingsOf(id: string): string[] {
    const own = this.track(id);
    return [...this.#tracks.values()]
      .filter(
        (other) => other !== own && other.kind === 'host' && other.device === own?.device && other.rank === own.rank,
      )
      .map((other) => other.id);
  }

  /** Of a track's spans that start in the range. */
  correlationsIn(track: string, { startNs, endNs }: TimeRange, limit: number): number[] {
    return this.#sql.correlations.pluck().all({ track: this.#rowOf(track), startNs, endNs, limit }) as number[];
  }

  linked(correlation: number): TrackSpan[] {
    return this.#single(this.#sql.linked.all(correlation) as SpanRow[]);
  }

  /** A track's spans that are open at a time. */
  around(id: string, ns: number): TrackSpan[] {
    const track = this.#rowOf(id);
    return this.#single(
      ALL_SCALES.flatMap((scale) => this.#sql.around.all({ scale, track, ns, afterNs: ns - 2 ** scale }) as SpanRow[]),
    );
  }

  /** Among the spans that start from `sinceNs` on. The match after the last is the first. */
  search({ text, fromNs = -Infinity, position: wanted }: SpanSearch, sinceNs = -Infinity): SpanMatches {
    const matches = nameMatcher(text);
    const ids = (this.#sql.names.all() as { id: number; name: string }[]).flatMap(({ id, name }) =>
      matches(name) ? id : [],
    );
    if (ids.length === 0) return { total: 0, position: 0, first: 0, spans: [] };
    const among = { names: JSON.stringify(ids), sinceNs };
    const { total, earlier } = this.#sql.matchCounts.get({ ...among, fromNs }) as { total: number; earlier: number };
    const position = (wanted ?? earlier) % Math.max(1, total);
    const first = position - (position % PAGE_MATCHES);
    return { total, position, first, spans: this.#single(this.#sql.matches.all({ ...among, first }) as SpanRow[]) };
  }

  /** The newest spans of a kind that have ids, as episodes and alerts do, each by itself. */
  latest(kind: Span['kind'], sinceNs: number, limit: number): Span<number>[] {
    const rows = this.#sql.latest.all({ kind, sinceNs, limit }) as SpanRow[];
    return rows.filter(({ track }) => this.#tracks.has(track)).map((row) => this.#toSpan(row));
  }

  /** The spans that touch the range, added up. One name may have several totals. */
  *totals({ startNs, endNs }: TimeRange): Generator<SpanTotal> {
    for (const scale of ALL_SCALES) {
      const rows = this.#sql.totals.iterate({ scale, startNs, endNs, afterNs: startNs - 2 ** scale });
      for (const { track, ...total } of rows as Iterable<SpanTotal & { track: number }>) {
        if (this.#tracks.has(track) && total.name !== null) yield { ...total, kind: this.#tracks.get(track)!.kind };
      }
    }
  }

  /** Spans shorter than the resolution are merged with those of their track that start in the same step of it. */
  drawn(range: TimeRange, resolutionNs: number): TrackSpan[] {
    const crowds = new Map<string, Crowd>();
    const gather = (crowd: Crowd): void => {
      const key = `${crowd.track} ${Math.floor(crowd.startNs / resolutionNs)}`;
      const other = crowds.get(key);
      if (!other) return void crowds.set(key, crowd);
      other.count += crowd.count;
      if (crowd.startNs < other.startNs) [other.startNs, other.first] = [crowd.startNs, crowd.first];
      other.endNs = Math.max(other.endNs, crowd.endNs);
    };

    const cellScale = CELL_SCALES.findLast((scale) => 2 ** scale <= resolutionNs) ?? 0;
    if (cellScale > 0) {
      const [first, last] = [range.startNs, range.endNs].map((timeNs) => Math.floor(timeNs / 2 ** cellScale));
      for (const cell of this.#sql.cells.all(cellScale, first - 1, last) as Crowd[]) {
        if (cell.endNs >= range.startNs && cell.startNs <= range.endNs) gather(cell);
      }
    }
    const found: (SpanRow & { count: number })[] = [];
    for (const row of this.#rows(
      ALL_SCALES.filter((scale) => scale > cellScale),
      range,
    )) {
      if (row.endNs - row.startNs < resolutionNs) gather({ ...row, count: 1, first: row });
      else found.push({ ...row, count: 1 });
    }
    for (const { first: known, ...crowd } of crowds.values()) {
      const first = known ?? (this.#sql.shortestAt.get(crowd.startNs, crowd.track) as SpanRow | undefined);
      if (first)
        found.push({ ...first, ...crowd, ...(crowd.count > 1 && { key: null, details: null, correlation: null }) });
    }
    return found
      .filter(({ track }) => this.#tracks.has(track))
      .sort((a, b) => a.startNs - b.startNs || b.endNs - a.endNs)
      .map((row) => ({ ...this.#toSpan(row), track: this.#tracks.get(row.track)!.id, count: row.count }));
  }

  /** Gaps of one location and reason that lie within the resolution of each other are merged. */
  gaps(range: TimeRange, resolutionNs = 0): Gap<number>[] {
    const gaps: Gap<number>[] = [];
    const latest = new Map<string, Gap<number>>();
    for (const row of this.#sql.gaps.all(range.startNs, range.endNs) as ({ description: string } & TimeRange)[]) {
      const gap = { ...readDescription(gapDescription, row.description), startNs: row.startNs, endNs: row.endNs };
      const key = JSON.stringify([gap.device, gap.tile, gap.group, gap.kind, gap.reason]);
      const previous = latest.get(key);
      if (previous && gap.endNs - previous.startNs < resolutionNs) {
        previous.endNs = Math.max(previous.endNs, gap.endNs);
        if (gap.lostRows) previous.lostRows = (previous.lostRows ?? 0) + gap.lostRows;
      } else {
        gaps.push(gap);
        latest.set(key, gap);
      }
    }
    return gaps;
  }

  #rowOf(track: string): number {
    return [...this.#tracks].find(([, { id }]) => id === track)?.[0] ?? 0;
  }

  #single(rows: SpanRow[]): TrackSpan[] {
    return rows
      .filter(({ track }) => this.#tracks.has(track))
      .map((row) => ({ ...this.#toSpan(row), track: this.#tracks.get(row.track)!.id, count: 1 }));
  }

  // Page by page, so that the connection is free between pages and memory stays flat.
  *#rows(scales: number[], { startNs, endNs }: TimeRange): Generator<SpanRow> {
    for (const scale of scales) {
      let after = { afterNs: startNs - 2 ** scale, afterTrack: 0, afterId: 0 };
      for (;;) {
        const page = this.#sql.page.all({ scale, startNs, endNs, ...after }) as SpanRow[];
        yield* page;
        if (page.length < PAGE_ROWS) break;
        const last = page[PAGE_ROWS - 1];
        after = { afterNs: last.startNs, afterTrack: last.track, afterId: last.id };
      }
    }
  }

  #toSpan({ key, track, startNs, endNs, name, details, role, correlation }: SpanRow): Span<number> {
    const { id, lane, ...location } = this.#tracks.get(track)!;
    return {
      ...location,
      ...(key !== null && { id: key }),
      ...(lane !== '' && { lane }),
      name,
      startNs,
      endNs,
      ...(role !== null && { role: spanRoles[role] }),
      ...(correlation !== null && { correlation }),
      ...(details !== null && { details: readDescription(spanDetails, details) }),
    };
  }
}
