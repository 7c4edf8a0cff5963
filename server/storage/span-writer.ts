import type { Database, Statement } from 'better-sqlite3';
import { remember } from '../../shared/base/remember.ts';
import { ByTrack } from '../../shared/model/by-track.ts';
import { spanRoles, type Gap, type Span, type SpanBatch, type SpanType } from '../../shared/model/sink.ts';
import { liftNumbers, numbersOf } from '../../shared/model/span-batch.ts';
import { spanTrackId, type TimeRange } from '../../shared/model/timeline.ts';
import { readDescription, trackDescription } from './descriptions.ts';
import { Names } from './names.ts';
import { OpenBlock, SPANS_PER_BLOCK, type DetailedType } from './span-block.ts';
import { CELL_SCALES, UNBOUNDED_SCALE } from './span-scales.ts';
import { prepareAll } from './statements.ts';

/** These blocks stay open for long, and each commit writes them again. */
const CROWDS_PER_BLOCK = 1000;
/** It bounds the memory of the types that are remembered. */
const MAX_SHARED_DETAILS = 4096;

const FINEST_CELL_NS = 2 ** CELL_SCALES[0];

const statements = {
  tracks: 'SELECT id, description, start_ns AS startNs, end_ns AS endNs FROM tracks',
  putTrack: 'INSERT OR REPLACE INTO tracks (id, description, start_ns, end_ns) VALUES (?, ?, ?, ?)',
  lastRow: 'SELECT ifnull(max(id), 0) FROM spans',
  putRow: `INSERT OR REPLACE INTO spans (scale, start_ns, track, id, end_ns, name, key, details, role, correlation)
    VALUES (${UNBOUNDED_SCALE}, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  putBlock: `INSERT OR REPLACE INTO span_blocks VALUES (:id, :scale, :startNs, :endNs, :leastLink, :mostLink, :length,
    :typeCount, :numberCount, :detailBytes, :names, :codec, :records, :types, :numbers, :details)`,
  addGap: 'INSERT INTO gaps (start_ns, end_ns, description) VALUES (?, ?, ?)',
};

interface Track extends TimeRange {
  id: number;
  description: string;
  isChanged: boolean;
  /** Its spans that the crowds have yet to count. */
  run: Run;
}

/**
 * Short spans of a track that start in one of the finest cells. They belong to the same crowd at every scale, so they
 * join those together.
 */
interface Run extends TimeRange {
  /** NaN while there is no run. */
  cell: number;
  count: number;
}

function newTrack(id: number, description: string, startNs = Infinity, endNs = -Infinity): Track {
  return { id, description, startNs, endNs, isChanged: false, run: { cell: NaN, count: 0, startNs: NaN, endNs: NaN } };
}

type Type = DetailedType & { owner: Track };

/** A track's crowds in a block: the places of their records by cell, and the one that was last joined. */
interface Crowds {
  places: Map<number, number>;
  cell: number;
  place: number;
}

/** The block of a scale that is being filled. */
export class Filling {
  readonly block: OpenBlock;
  readonly cellNs: number;
  /** Its row, once it has one. */
  id: number | null = null;
  isChanged = false;
  readonly #crowds: (Crowds | undefined)[] = [];

  constructor(readonly scale: number) {
    this.block = new OpenBlock(scale === 0 ? SPANS_PER_BLOCK : CROWDS_PER_BLOCK);
    this.cellNs = scale === 0 ? -1 : 2 ** scale;
  }

  /** Counts a span in its crowd. If there is none yet, the next record is taken to start it, and the result is false. */
  join(track: number, startNs: number, endNs: number): boolean {
    const cell = Math.floor(startNs / this.cellNs);
    const crowds = (this.#crowds[track] ??= { places: new Map<number, number>(), cell: NaN, place: 0 });
    if (crowds.cell !== cell) {
      const place = crowds.places.get(cell);
      crowds.cell = cell;
      crowds.place = place ?? this.block.nextPlace;
      if (place === undefined) {
        crowds.places.set(cell, crowds.place);
        return false;
      }
    }
    this.block.join(crowds.place, 1, startNs, endNs);
    return true;
  }

  /** Counts a run in the crowd that its track last joined or started. */
  joinRun(track: number, { count, startNs, endNs }: Run): void {
    this.block.join(this.#crowds[track]!.place, count, startNs, endNs);
    this.isChanged = true;
  }
}

/** Spans go into blocks, at every scale. One with an id may be replaced, and so has a row of its own. */
export class SpanWriter {
  readonly #filling = [0, ...CELL_SCALES].map((scale) => new Filling(scale));
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #tracks = new Map<string, Track>();
  readonly #byTrack = new ByTrack<Track>();
  readonly #types = new Map<string, Type>();
  readonly #names: Names;
  /** The tracks that may have a run. */
  readonly #running = new Set<Track>();
  #changed: Track[] = [];
  #lastRow: number;

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
    this.#names = new Names(db);
    this.#lastRow = this.#sql.lastRow.pluck().get() as number;
    for (const { id, description, startNs, endNs } of this.#sql.tracks.all() as Track[]) {
      const key = spanTrackId(readDescription(trackDescription, description));
      this.#tracks.set(key, newTrack(id, description, startNs, endNs));
    }
  }

  /** The open block of each scale, with all spans so far. */
  get filling(): Filling[] {
    this.#endRuns();
    return this.#filling;
  }

  span(span: Span<number>): void {
    const { id, startNs, correlation } = span;
    const endNs = Math.max(startNs, span.endNs);
    if (id === undefined) {
      const { pattern, numbers } = liftNumbers(span.details);
      return this.#add(this.#typeOf(span, pattern), startNs, endNs, correlation ?? 0, new Float64Array(numbers), 0);
    }
    const { owner, track, name, role, details } = this.#typeOf(span, span.details);
    this.#extend(owner, startNs, endNs);
    const more = [details || null, role > 0 ? role - 1 : null, correlation ?? null];
    this.#sql.putRow.run(startNs, track, ++this.#lastRow, endNs, name, id, ...more);
  }

  /** `baseNs` is the batch's base on the axis. */
  spans(batch: SpanBatch, baseNs: number): void {
    const stored: Type[] = [];
    for (const type of batch.types) stored.push(this.#typeOf(type, type.details));
    this.#addAll(stored, batch, baseNs);
  }

  gap({ startNs, endNs, ...description }: Gap<number>): void {
    this.#sql.addGap.run(startNs, endNs, JSON.stringify(description));
  }

  flushTracks(): void {
    for (const track of this.#changed) {
      this.#sql.putTrack.run(track.id, track.description, track.startNs, track.endNs);
      track.isChanged = false;
    }
    this.#changed = [];
  }

  /** Writes all so far. The blocks stay open, and replace their rows later. */
  flush(): void {
    this.flushTracks();
    for (const filling of this.filling) if (filling.isChanged) this.#save(filling);
  }

  #addAll(stored: Type[], { type, startNs, endNs, correlation, numbers }: SpanBatch, baseNs: number): void {
    for (let span = 0, from = 0; span < type.length; from += stored[type[span++]].numbers) {
      const fromNs = baseNs + Math.round(startNs[span]);
      const toNs = Math.max(fromNs, baseNs + Math.round(endNs[span]));
      this.#add(stored[type[span]], fromNs, toNs, correlation[span], numbers, from);
    }
  }

  #add(type: Type, startNs: number, endNs: number, correlation: number, numbers: Float64Array, from: number): void {
    const { run } = type.owner;
    this.#extend(type.owner, startNs, endNs);
    const cell = endNs - startNs <= FINEST_CELL_NS ? Math.floor(startNs / FINEST_CELL_NS) : NaN;
    if (cell !== run.cell) return this.#addAtEachScale(type, cell, startNs, endNs, correlation, numbers, from);
    run.count++;
    if (startNs < run.startNs) run.startNs = startNs;
    if (endNs > run.endNs) run.endNs = endNs;
    const all = this.#filling[0];
    all.isChanged = true;
    all.block.add(type, startNs, endNs, correlation, numbers, from);
    if (all.block.isFull) this.#close(0);
  }

  /** A short span starts a run in its `cell`. */
  #addAtEachScale(
    type: Type,
    cell: number,
    startNs: number,
    endNs: number,
    correlation: number,
    numbers: Float64Array,
    from: number,
  ): void {
    const { run } = type.owner;
    this.#endRun(type.owner);
    let hasCrowds = true;
    for (let level = 0; level < this.#filling.length; level++) {
      const filling = this.#filling[level];
      filling.isChanged = true;
      if (endNs - startNs <= filling.cellNs && filling.join(type.track, startNs, endNs)) continue;
      filling.block.add(type, startNs, endNs, correlation, numbers, from);
      if (!filling.block.isFull) continue;
      this.#close(level);
      hasCrowds = false;
    }
    if (!hasCrowds) return;
    run.cell = cell;
    run.startNs = startNs;
    run.endNs = endNs;
    this.#running.add(type.owner);
  }

  /** A block's crowds end with it. */
  #close(level: number): void {
    this.#endRuns();
    this.#save(this.#filling[level]);
    this.#filling[level] = new Filling(this.#filling[level].scale);
  }

  #endRun({ id, run }: Track): void {
    if (run.count > 0) for (let level = 1; level < this.#filling.length; level++) this.#filling[level].joinRun(id, run);
    run.cell = NaN;
    run.count = 0;
  }

  #endRuns(): void {
    for (const track of this.#running) this.#endRun(track);
    this.#running.clear();
  }

  #extend(track: Track, startNs: number, endNs: number): void {
    if (startNs < track.startNs) track.startNs = startNs;
    if (endNs > track.endNs) track.endNs = endNs;
    if (!track.isChanged) this.#changed.push(track);
    track.isChanged = true;
  }

  #save(filling: Filling): void {
    const { id, scale, block } = filling;
    filling.id = Number(this.#sql.putBlock.run({ id, scale, ...block.toRow() }).lastInsertRowid);
    filling.isChanged = false;
  }

  #typeOf(type: SpanType, pattern: SpanType['details']): Type {
    const owner = this.#byTrack.remember(type, () => this.#trackOf(type));
    const [track, name] = [owner.id, this.#names.idOf(type.name)];
    const role = type.role ? spanRoles.indexOf(type.role) + 1 : 0;
    const details = pattern ? JSON.stringify(pattern) : '';
    if (this.#types.size > SPANS_PER_BLOCK) this.#types.clear();
    const make = (): Type => ({
      track,
      name,
      role,
      numbers: numbersOf({ details: pattern }),
      details,
      position: 0,
      owner,
    });
    return details.length > MAX_SHARED_DETAILS
      ? make()
      : remember(this.#types, `${track} ${name} ${role}${details}`, make);
  }

  #trackOf({ device, tile, kind, lane = '', provenance, deviceName, rank }: SpanType): Track {
    return remember(this.#tracks, spanTrackId({ device, tile, kind, lane }), () => {
      const description = JSON.stringify({ device, tile, kind, lane, provenance, deviceName, rank });
      return newTrack(this.#tracks.size + 1, description);
    });
  }
}
