import { remember } from '../base/remember.ts';
import { ByTrack } from '../model/by-track.ts';
import type { DeviceLocation } from '../model/series.ts';
import { spanRoles, type Span, type SpanKind, type SpanType } from '../model/sink.ts';
import { withRoom } from '../model/span-batch.ts';
import { isCollectiveKernel } from './roles.ts';
import { Scratch } from './scratch.ts';
import { inTimeOrder } from './time-order.ts';

export interface TraceTrack extends DeviceLocation {
  kind: SpanKind;
  deviceName: string;
  rank: number | null;
}

/** What the columns have for each span of a type. */
export type TraceType = Record<'track' | 'name' | 'note' | 'readback' | 'role', number>;

/** Some spans, by their positions in the columns. Lists share their memory, so none is changed once it is made. */
export type Spans = Int32Array;

export const NO_SPANS: Spans = new Int32Array();

export const PAGEABLE = 'pageable';

const ROLES = ['', ...spanRoles] as const;
/** Empty for none. */
export type Role = (typeof ROLES)[number];

const FIRST_SPANS = 1280;

/** Whether the analysis reads the details of such a span. */
export const hasNote = ({ kind, role }: Pick<Span, 'kind' | 'role'>): boolean => kind === 'copy' || role === 'operator';

function countUp(spans: Spans): Spans {
  for (let span = 0; span < spans.length; span++) spans[span] = span;
  return spans;
}

/** What the analysis needs of each span. A span is known by its position in the columns. */
export class TraceColumns {
  length = 0;
  startNs = new Float64Array();
  endNs = new Float64Array();
  /** 0 for none. */
  correlation = new Float64Array();
  track = new Uint32Array();
  name = new Uint32Array();
  /** In `names` too: an operator's shapes, or that a copy is pageable. */
  note = new Uint32Array();
  /** 1 for a copy to the host. */
  readback = new Uint8Array();
  readonly tracks: TraceTrack[] = [];
  readonly names = [''];
  /** Lists of spans live here, until the columns are cleared or analysed again. */
  readonly scratch = new Scratch();
  /** The tracks of the threads that launch, or mark steps. */
  readonly feeding = new Set<number>();
  /** All that any span has had. Most traces lack most. */
  readonly #roles = new Set<Role>();
  #role = new Uint32Array();
  readonly #nameIds = new Map([['', 0]]);
  readonly #trackIds = new ByTrack<number>();

  static of(spans: Iterable<Span<number>>): TraceColumns {
    const columns = new TraceColumns();
    for (const span of spans) columns.add(columns.typeOf(span), span.startNs, span.endNs, span.correlation ?? 0);
    return columns;
  }

  typeOf(type: SpanType): TraceType {
    const { kind, name, details } = type;
    const role = type.role ?? (kind === 'kernel' && isCollectiveKernel(name) ? 'communication' : '');
    // The first release's tracer said so only in a copy's name.
    const isReadback = kind === 'copy' && (details?.direction === 'device to host' || name === 'Copy device to host');
    const isPageable = kind === 'copy' && details?.memory === PAGEABLE;
    const note = role === 'operator' ? details?.['Input Dims'] : isPageable && PAGEABLE;
    const track = this.meet(type, role);
    return {
      track,
      name: this.#idOf(name),
      note: typeof note === 'string' ? this.#idOf(note) : 0,
      readback: Number(isReadback),
      role: ROLES.indexOf(role),
    };
  }

  /** Notes that a track has spans of a role, and gives its position. */
  meet(place: Omit<SpanType, 'name'>, role: Role): number {
    const track = this.#trackOf(place);
    this.#roles.add(role);
    if (role === 'launch' || role === 'step') this.feeding.add(track);
    return track;
  }

  add(type: TraceType, startNs: number, endNs: number, correlation: number): void {
    const at = this.length++;
    if (at === this.startNs.length) this.#grow();
    this.startNs[at] = startNs;
    this.endNs[at] = Math.max(startNs, endNs);
    this.correlation[at] = correlation;
    this.track[at] = type.track;
    this.name[at] = type.name;
    this.note[at] = type.note;
    this.readback[at] = type.readback;
    this.#role[at] = type.role;
  }

  /** Those of some spans that have no correlation. */
  unlinked(spans: Spans): Spans {
    const found = this.scratch.ints(spans.length);
    return this.scratch.shorten(found, gatherZeros(spans, this.correlation, found));
  }

  /** Lets go of the spans. Tracks and names keep their numbers. */
  clear(): void {
    this.length = 0;
    this.scratch.reset();
  }

  role(span: number): Role {
    return ROLES[this.#role[span]];
  }

  setRole(span: number, role: Role): void {
    this.#roles.add(role);
    this.#role[span] = ROLES.indexOf(role);
  }

  kind(span: number): SpanKind {
    return this.tracks[this.track[span]].kind;
  }

  all(): Spans {
    return countUp(this.scratch.ints(this.length));
  }

  withRole(spans: Spans, isWanted: (role: Role) => boolean): Spans {
    if ([...this.#roles].every(isWanted)) return spans;
    const marks = Uint8Array.from(ROLES, (role) => Number(this.#roles.has(role) && isWanted(role)));
    return marked(spans, this.#role, marks, this.scratch);
  }

  /** By start, and a span before those nested in it. */
  inTimeOrder(): Spans {
    return inTimeOrder(this.all(), this, this.scratch.ints(this.length));
  }

  #idOf(name: string): number {
    let id = this.#nameIds.get(name);
    if (id === undefined) this.#nameIds.set(name, (id = this.names.push(name) - 1));
    return id;
  }

  #trackOf({ device, tile, kind, lane = '', deviceName = device, rank }: Omit<SpanType, 'name'>): number {
    return this.#trackIds.remember({ device, tile, kind, lane }, () => {
      return this.tracks.push({ device, tile, kind, deviceName, rank: rank ?? null }) - 1;
    });
  }

  #grow(): void {
    this.startNs = withRoom(this.startNs, FIRST_SPANS);
    this.endNs = withRoom(this.endNs, FIRST_SPANS);
    this.correlation = withRoom(this.correlation, FIRST_SPANS);
    this.track = withRoom(this.track, FIRST_SPANS);
    this.name = withRoom(this.name, FIRST_SPANS);
    this.note = withRoom(this.note, FIRST_SPANS);
    this.readback = withRoom(this.readback, FIRST_SPANS);
    this.#role = withRoom(this.#role, FIRST_SPANS);
  }
}

/** Of some spans, those on the tracks that are wanted. */
export function onTracks(
  { track, tracks, scratch }: TraceColumns,
  spans: Spans,
  isWanted: (track: TraceTrack) => boolean,
): Spans {
  const marks = Uint8Array.from(tracks, (each) => Number(isWanted(each)));
  return marks.includes(0) ? marked(spans, track, marks, scratch) : spans;
}

/** Those whose value in a column is a marked position. */
function marked(spans: Spans, column: Uint32Array, marks: Uint8Array, scratch: Scratch): Spans {
  if (!marks.includes(1)) return NO_SPANS;
  const found = scratch.ints(spans.length);
  return scratch.shorten(found, gather(spans, column, marks, found));
}

function gather(spans: Spans, column: Uint32Array, marks: Uint8Array, into: Spans): number {
  let count = 0;
  for (let at = 0; at < spans.length; at++) count += marks[column[(into[count] = spans[at])]];
  return count;
}

function gatherZeros(spans: Spans, column: Float64Array, into: Spans): number {
  let count = 0;
  for (let at = 0; at < spans.length; at++) if (column[spans[at]] === 0) into[count++] = spans[at];
  return count;
}

interface Group {
  count: number;
  spans: Spans;
}

/** Groups spans by a key of their tracks, in the order of each group's first span. */
export function byTrackKey(
  { track, tracks, scratch }: TraceColumns,
  spans: Spans,
  keyOf: (track: TraceTrack, position: number) => string,
): Map<string, Spans> {
  const groups = new Map<string, Group>();
  const byTrack: Group[] = [];
  const { counts, seen } = countByTrack(track, spans, tracks.length);
  for (const own of seen)
    (byTrack[own] = remember(groups, keyOf(tracks[own], own), () => ({ count: 0, spans }))).count += counts[own];
  if (groups.size > 1) {
    for (const group of groups.values()) [group.spans, group.count] = [scratch.ints(group.count), 0];
    deal(track, spans, byTrack);
  }
  return new Map([...groups].map(([key, group]) => [key, group.spans]));
}

function countByTrack(track: Uint32Array, spans: Spans, tracks: number): { counts: Int32Array; seen: number[] } {
  const found = { counts: new Int32Array(tracks), seen: [] as number[] };
  for (let at = 0; at < spans.length; at++)
    if (found.counts[track[spans[at]]]++ === 0) found.seen.push(track[spans[at]]);
  return found;
}

function deal(track: Uint32Array, spans: Spans, byTrack: Group[]): void {
  for (let at = 0; at < spans.length; at++) {
    const group = byTrack[track[spans[at]]];
    group.spans[group.count++] = spans[at];
  }
}

export const gpuKeyOf = ({ device, tile, rank }: Omit<TraceTrack, 'kind'>): string => `${rank} ${tile} ${device}`;
export const processKeyOf = ({ device, rank }: TraceTrack): string => `${rank} ${device}`;
