import { remember } from '../base/remember.ts';
import type { DeviceLocation } from '../model/series.ts';
import { spanRoles, type Span, type SpanKind, type SpanRole } from '../model/sink.ts';
import { isCollectiveKernel } from './roles.ts';

export interface TraceTrack extends DeviceLocation {
  kind: SpanKind;
  deviceName: string;
  rank: number | null;
}

export const PAGEABLE = 'pageable';

function grown<Column extends Float64Array | Uint32Array | Uint8Array>(column: Column): Column {
  const larger = new (column.constructor as new (length: number) => Column)(Math.ceil(column.length * 1.5) + 1024);
  larger.set(column);
  return larger;
}

/** What the analysis needs of each span, in 37 bytes. A span is known by its position in the columns. */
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
  readonly tracks: TraceTrack[] = [];
  readonly names = [''];
  #role = new Uint8Array();
  readonly #nameIds = new Map([['', 0]]);
  readonly #trackIds = new Map<string, number>();
  readonly #replaceable = new Map<string, number>();

  static of(spans: Iterable<Span<number>>): TraceColumns {
    const columns = new TraceColumns();
    for (const span of spans) columns.add(span);
    return columns;
  }

  /** Whether any span is a program's, and not only a throttle or an alert. */
  get isTrace(): boolean {
    return this.tracks.some(({ kind }) => kind !== 'throttle' && kind !== 'alert');
  }

  add(span: Span<number | bigint>): void {
    const { id, kind, name, details } = span;
    const at = id === undefined ? this.length++ : remember(this.#replaceable, id, () => this.length++);
    if (at === this.startNs.length) this.#grow();
    this.startNs[at] = Number(span.startNs);
    this.endNs[at] = Math.max(Number(span.endNs), this.startNs[at]);
    this.correlation[at] = span.correlation ?? 0;
    this.track[at] = this.#trackOf(span);
    this.name[at] = this.#idOf(name);
    const role = span.role ?? (kind === 'kernel' && isCollectiveKernel(name) ? 'communication' : undefined);
    this.setRole(at, role);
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
    return remember(this.#trackIds, `${device}\0${tile}\0${kind}\0${lane}`, () => {
      return this.tracks.push({ device, tile, kind, deviceName, rank: rank ?? null }) - 1;
    });
  }

  #grow(): void {
    this.startNs = grown(this.startNs);
    this.endNs = grown(this.endNs);
    this.correlation = grown(this.correlation);
    this.track = grown(this.track);
    this.name = grown(this.name);
    this.note = grown(this.note);
    this.#role = grown(this.#role);
  }
}
