import { MAX_EXPLAINED_SPANS } from '../base/limits.ts';
import { remember } from '../base/remember.ts';
import type { DeviceLocation } from '../model/series.ts';
import { isEpisode, spanRoles, type Span, type SpanKind, type SpanRole } from '../model/sink.ts';
import { isCollectiveKernel } from './roles.ts';
import { ByTrack } from '../model/by-track.ts';

export interface TraceTrack extends DeviceLocation {
  kind: SpanKind;
  deviceName: string;
  rank: number | null;
}

export const PAGEABLE = 'pageable';

function resized<Column extends Float64Array | Uint32Array | Uint8Array>(column: Column, length: number): Column {
  const other = new (column.constructor as new (length: number) => Column)(length);
  other.set(column.subarray(0, length));
  return other;
}

/** What the analysis needs of each span, in 38 bytes. A span is known by its position in the columns. */
export class TraceColumns {
  length = 0;
  /** It was given more than `mostSpans`, and has let go of them all. */
  isTooLong = false;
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
  #role = new Uint8Array();
  readonly #nameIds = new Map([['', 0]]);
  readonly #trackIds = new ByTrack<number>();
  readonly #replaceable = new Map<string, number>();

  constructor(readonly mostSpans = MAX_EXPLAINED_SPANS) {}

  static of(spans: Iterable<Span<number>>): TraceColumns {
    const columns = new TraceColumns();
    for (const span of spans) columns.add(span);
    return columns;
  }

  /** Whether any span is a program's, and not only a throttle or an alert. */
  get isTrace(): boolean {
    return !this.isTooLong && !this.tracks.every(isEpisode);
  }

  add(span: Span<number | bigint>): void {
    if (this.length === this.mostSpans) this.#letGo();
    if (this.isTooLong) return;
    const { id, kind, name, details } = span;
    const at = id === undefined ? this.length++ : remember(this.#replaceable, id, () => this.length++);
    if (at === this.startNs.length) this.#resize(Math.ceil(at * 1.5) + 1024);
    this.startNs[at] = Number(span.startNs);
    this.endNs[at] = Math.max(Number(span.endNs), this.startNs[at]);
    this.correlation[at] = span.correlation ?? 0;
    this.track[at] = this.#trackOf(span);
    this.name[at] = this.#idOf(name);
    const role = span.role ?? (kind === 'kernel' && isCollectiveKernel(name) ? 'communication' : undefined);
    this.setRole(at, role);
    // Our own tracer says so only in a copy's name.
    this.readback[at] = Number(
      kind === 'copy' && (details?.direction === 'device to host' || name === 'Copy device to host'),
    );
    const isPageable = kind === 'copy' && details?.memory === PAGEABLE;
    const note = role === 'operator' ? details?.['Input Dims'] : isPageable && PAGEABLE;
    this.note[at] = typeof note === 'string' ? this.#idOf(note) : 0;
  }

  role(span: number): SpanRole | undefined {
    return this.#role[span] === 0 ? undefined : spanRoles[this.#role[span] - 1];
  }

  setRole(span: number, role: SpanRole | undefined): void {
    this.#role[span] = role ? spanRoles.indexOf(role) + 1 : 0;
  }

  kind(span: number): SpanKind {
    return this.tracks[this.track[span]].kind;
  }

  /** By start, and a span before those nested in it. */
  inTimeOrder(): Uint32Array {
    const { startNs, endNs } = this;
    const order = new Uint32Array(this.length).map((_, span) => span);
    return order.sort((a, b) => startNs[a] - startNs[b] || endNs[b] - endNs[a] || a - b);
  }

  #idOf(name: string): number {
    let id = this.#nameIds.get(name);
    if (id === undefined) {
      // A copy, as an importer's name may be a slice that keeps a large piece of its file alive.
      id = this.names.push(structuredClone(name)) - 1;
      this.#nameIds.set(this.names[id], id);
    }
    return id;
  }

  #trackOf({ device, tile, kind, lane = '', deviceName = device, rank }: Span<number | bigint>): number {
    return this.#trackIds.remember({ device, tile, kind, lane }, () => {
      return this.tracks.push({ device, tile, kind, deviceName, rank: rank ?? null }) - 1;
    });
  }

  #letGo(): void {
    this.isTooLong = true;
    this.#resize((this.length = 0));
  }

  #resize(length: number): void {
    this.startNs = resized(this.startNs, length);
    this.endNs = resized(this.endNs, length);
    this.correlation = resized(this.correlation, length);
    this.track = resized(this.track, length);
    this.name = resized(this.name, length);
    this.note = resized(this.note, length);
    this.readback = resized(this.readback, length);
    this.#role = resized(this.#role, length);
  }
}
