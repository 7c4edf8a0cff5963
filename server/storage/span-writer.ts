import type { Database, Statement } from 'better-sqlite3';
import { remember } from '../../shared/base/remember.ts';
import { ByTrack } from '../../shared/model/by-track.ts';
import { spanRoles, type Gap, type Span, type SpanBatch, type SpanType } from '../../shared/model/sink.ts';
import { liftNumbers, numbersOf } from '../../shared/model/span-batch.ts';
import { spanTrackId, type TimeRange } from '../../shared/model/timeline.ts';
import { readDescription, trackDescription } from './descriptions.ts';
import { Names } from './names.ts';
import { SPANS_PER_BLOCK, type DetailedType, type PlacedSpans } from './span-block.ts';
import { Fillings, type Filling } from './span-filling.ts';
import { UNBOUNDED_SCALE } from './span-scales.ts';
import { prepareAll } from './statements.ts';

/** It bounds the memory of the types that are remembered. */
const MAX_SHARED_DETAILS = 4096;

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
}

type Columns = Omit<SpanBatch, 'baseNs' | 'types' | 'numbers'>;
type Type = DetailedType & { owner: Track };

/** Room for a batch's columns, which are used up before the next. */
let room = { startNs: new Float64Array(1), endNs: new Float64Array(1), firstNumber: new Int32Array(2) };

const ONE: Columns = {
  type: new Uint32Array(1),
  startNs: new Float64Array(1),
  endNs: new Float64Array(1),
  correlation: new Float64Array(1),
};

/** Fills `room`, and extends each span's track. */
function place(types: Type[], { type, startNs, endNs }: Columns, baseNs: number): void {
  const { startNs: starts, endNs: ends, firstNumber } = room;
  for (let span = 0; span < type.length; span++) {
    const { owner, numbers } = types[type[span]];
    const fromNs = (starts[span] = baseNs + Math.round(startNs[span]));
    const toNs = (ends[span] = Math.max(fromNs, baseNs + Math.round(endNs[span])));
    firstNumber[span + 1] = firstNumber[span] + numbers;
    if (fromNs < owner.startNs) owner.startNs = fromNs;
    if (toNs > owner.endNs) owner.endNs = toNs;
  }
}

/** Spans go into blocks, at every scale. One with an id may be replaced, and so has a row of its own. */
export class SpanWriter {
  readonly #fillings = new Fillings((filling) => this.#save(filling));
  readonly #sql: Record<keyof typeof statements, Statement>;
  readonly #tracks = new Map<string, Track>();
  readonly #byTrack = new ByTrack<Track>();
  readonly #types = new Map<string, Type>();
  readonly #names: Names;
  readonly #changed = new Set<Track>();
  #lastRow: number;

  constructor(db: Database) {
    this.#sql = prepareAll(db, statements);
    this.#names = new Names(db);
    this.#lastRow = this.#sql.lastRow.pluck().get() as number;
    for (const { id, description, startNs, endNs } of this.#sql.tracks.all() as Track[]) {
      const key = spanTrackId(readDescription(trackDescription, description));
      this.#tracks.set(key, { id, description, startNs, endNs });
    }
  }

  /** The open block of each scale, with all spans so far. */
  get filling(): Filling[] {
    return this.#fillings.all;
  }

  span(span: Span<number>): void {
    const { id, startNs, correlation } = span;
    const endNs = Math.max(startNs, span.endNs);
    if (id === undefined) {
      const { pattern, numbers } = liftNumbers(span.details);
      ONE.startNs[0] = startNs;
      ONE.endNs[0] = endNs;
      ONE.correlation[0] = correlation ?? 0;
      return this.#add([this.#typeOf(span, pattern)], ONE, new Float64Array(numbers), 0);
    }
    const { owner, track, name, role, details } = this.#typeOf(span, span.details);
    owner.startNs = Math.min(owner.startNs, startNs);
    owner.endNs = Math.max(owner.endNs, endNs);
    const more = [details || null, role > 0 ? role - 1 : null, correlation ?? null];
    this.#sql.putRow.run(startNs, track, ++this.#lastRow, endNs, name, id, ...more);
  }

  /** `baseNs` is the batch's base on the axis. */
  spans(batch: SpanBatch, baseNs: number): void {
    const stored: Type[] = [];
    for (const type of batch.types) stored.push(this.#typeOf(type, type.details));
    const { type, startNs, endNs, correlation, numbers } = batch;
    this.#add(stored, { type, startNs, endNs, correlation }, numbers, baseNs);
  }

  gap({ startNs, endNs, ...description }: Gap<number>): void {
    this.#sql.addGap.run(startNs, endNs, JSON.stringify(description));
  }

  flushTracks(): void {
    // A batch may list a type that none of its spans has.
    for (const { id, description, startNs, endNs } of this.#changed)
      if (startNs <= endNs) this.#sql.putTrack.run(id, description, startNs, endNs);
    this.#changed.clear();
  }

  /** Writes all so far. The blocks stay open, and replace their rows later. */
  flush(): void {
    this.flushTracks();
    for (const filling of this.filling) if (filling.isChanged) this.#save(filling);
  }

  #add(types: Type[], columns: Columns, numbers: Float64Array, baseNs: number): void {
    const { type, correlation } = columns;
    if (room.startNs.length < type.length) {
      const { length } = type;
      room = {
        startNs: new Float64Array(length),
        endNs: new Float64Array(length),
        firstNumber: new Int32Array(length + 1),
      };
    }
    place(types, columns, baseNs);
    const { startNs, endNs, firstNumber } = room;
    const spans: PlacedSpans = { types, type, startNs, endNs, correlation, numbers, firstNumber };
    this.#fillings.add(spans);
  }

  #save(filling: Filling): void {
    const { id, scale, block } = filling;
    filling.id = Number(this.#sql.putBlock.run({ id, scale, ...block.toRow() }).lastInsertRowid);
    filling.isChanged = false;
  }

  #typeOf(type: SpanType, pattern: SpanType['details']): Type {
    const owner = this.#byTrack.remember(type, () => this.#trackOf(type));
    this.#changed.add(owner);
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
      return { id: this.#tracks.size + 1, description, startNs: Infinity, endNs: -Infinity };
    });
  }
}
