import type { Database, Statement } from 'better-sqlite3';
import { ByTrack } from '../../shared/model/by-track.ts';
import { spanRoles, type Gap, type Span } from '../../shared/model/sink.ts';
import { spanTrackId, type TimeRange } from '../../shared/model/timeline.ts';
import { readDescription, trackDescription } from './descriptions.ts';
import { Names } from './names.ts';
import { CELL_SCALES, UNBOUNDED_SCALE, scaleOf } from './span-scales.ts';
import { prepareAll } from './statements.ts';

/** Where a trigger keeps a checksum, each statement copies the pages that it changes, so spans go in many at a time. */
const SPANS_AT_ONCE = 64;
const putSpans = (count: number): string =>
  `INSERT OR REPLACE INTO spans (scale, start_ns, track, id, end_ns, name, key, details, role, correlation)
    VALUES ${Array(count).fill('(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)').join()}`;

const statements = {
  tracks: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM tracks',
  putTrack: 'INSERT OR REPLACE INTO tracks (id, description, start_ns, end_ns) VALUES (?, ?, ?, ?)',
  lastSpan: 'SELECT ifnull(max(id), 0) FROM spans',
  putSpan: putSpans(1),
  putSpans: putSpans(SPANS_AT_ONCE),
  addToCell: `INSERT INTO span_cells (scale, cell, track, count, start_ns, end_ns) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET count = count + excluded.count,
      start_ns = min(start_ns, excluded.start_ns), end_ns = max(end_ns, excluded.end_ns)`,
  addGap: 'INSERT INTO gaps (start_ns, end_ns, description) VALUES (?, ?, ?)',
};

interface Cell extends TimeRange {
  scale: number;
  cell: number;
  count: number;
}

interface Track extends TimeRange {
  id: number;
  description: string;
  /** The latest cell of each scale, not yet written. */
  cells: (Cell | undefined)[];
}

export class SpanWriter {
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #tracks = new Map<string, Track>();
  readonly #byTrack = new ByTrack<Track>();
  readonly #changed = new Set<Track>();
  readonly #waiting: (string | number | null)[][] = [];
  readonly #names: Names;
  #lastId: number;

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
    this.#names = new Names(db);
    this.#lastId = this.#sql.lastSpan.pluck().get() as number;
    for (const row of this.#sql.tracks.all() as Omit<Track, 'cells'>[]) {
      this.#tracks.set(spanTrackId(readDescription(trackDescription, row.description)), { ...row, cells: [] });
    }
  }

  span(span: Span<number>): void {
    const { id = null, startNs, name, details, correlation = null } = span;
    const endNs = Math.max(startNs, span.endNs);
    const track = this.#byTrack.remember(span, () => this.#trackOf(span));
    track.startNs = Math.min(track.startNs, startNs);
    track.endNs = Math.max(track.endNs, endNs);
    this.#changed.add(track);

    const ownScale = id === null ? scaleOf(endNs - startNs) : UNBOUNDED_SCALE;
    const detailsJson = details ? JSON.stringify(details) : null;
    const nameId = this.#names.idOf(name);
    const role = span.role ? spanRoles.indexOf(span.role) : null;
    this.#waiting.push([
      ownScale,
      startNs,
      track.id,
      ++this.#lastId,
      endNs,
      nameId,
      id,
      detailsJson,
      role,
      correlation,
    ]);
    if (this.#waiting.length === SPANS_AT_ONCE) this.#sql.putSpans.run(...this.#waiting.splice(0));
    CELL_SCALES.forEach((scale, position) => {
      if (scale < ownScale) return;
      const cell = Math.floor(startNs / 2 ** scale);
      const open = track.cells[position];
      if (open?.cell === cell) {
        open.count++;
        open.startNs = Math.min(open.startNs, startNs);
        open.endNs = Math.max(open.endNs, endNs);
      } else {
        this.#writeCell(track, open);
        track.cells[position] = { scale, cell, count: 1, startNs, endNs };
      }
    });
  }

  gap({ startNs, endNs, ...description }: Gap<number>): void {
    this.#sql.addGap.run(startNs, endNs, JSON.stringify(description));
  }

  flush(): void {
    for (const row of this.#waiting.splice(0)) this.#sql.putSpan.run(row);
    for (const track of this.#changed) {
      this.#sql.putTrack.run(track.id, track.description, track.startNs, track.endNs);
      for (const cell of track.cells.splice(0)) this.#writeCell(track, cell);
    }
    this.#changed.clear();
  }

  #trackOf({ device, tile, kind, lane = '', provenance, deviceName, rank }: Span<number>): Track {
    const key = spanTrackId({ device, tile, kind, lane });
    let track = this.#tracks.get(key);
    if (!track) {
      const description = JSON.stringify({ device, tile, kind, lane, provenance, deviceName, rank });
      track = { id: this.#tracks.size + 1, description, startNs: Infinity, endNs: -Infinity, cells: [] };
      this.#tracks.set(key, track);
    }
    return track;
  }

  #writeCell(track: Track, cell?: Cell): void {
    if (cell) this.#sql.addToCell.run(cell.scale, cell.cell, track.id, cell.count, cell.startNs, cell.endNs);
  }
}
