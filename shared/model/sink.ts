import type { Provenance } from './reading.ts';
import type { Batch, DeviceLocation, Table } from './series.ts';

/** Ties the source's clock to the calendar. A restart or a suspend opens a new segment. */
export interface Segment {
  clockNs: bigint;
  /** Nanoseconds since 1970 at `clockNs`, or null when the source does not say. */
  wallNs: bigint | null;
}

/** `sync` is a command that the device runs only to order others, such as a barrier. */
export type SpanKind = 'kernel' | 'copy' | 'sync' | 'throttle' | 'alert' | 'host';

/** What a program has a device do. */
export const isWork = ({ kind }: { kind: SpanKind }): boolean => kind === 'kernel' || kind === 'copy';

/** A state of the device, which is no part of a program's trace. */
export const isEpisode = ({ kind }: { kind: SpanKind }): boolean => kind === 'throttle' || kind === 'alert';

/** What a host span is. A kernel may be `communication` too. A recording stores positions in this list, so add at its end. */
export const spanRoles = [
  /** A stretch that the program named itself. */
  'range',
  /** A range that is one iteration of the program's main loop. */
  'step',
  /** A framework's operation, such as `aten::mm`. */
  'operator',
  /** A call that gives the device a kernel, a copy or a list of them, and need not wait for it. */
  'launch',
  /** A call that blocks until the device has done something. */
  'wait',
  'compile',
  'allocate',
  /** An exchange with other ranks. */
  'communication',
  /** Any other call of a GPU's runtime or driver. */
  'call',
] as const;
export type SpanRole = (typeof spanRoles)[number];

/** Something that lasted. `Time` is bigint on a source's clock and number on a timeline's axis. */
export interface Span<Time = bigint> extends DeviceLocation {
  /** Sending a span again with the same id replaces it, which is how one that is still going on grows. */
  id?: string;
  kind: SpanKind;
  /** Tells apart the tracks of one kind and place, such as queues or host threads. */
  lane?: string;
  name: string;
  startNs: Time;
  endNs: Time;
  provenance: Provenance;
  role?: SpanRole;
  /** Shared by a host call and the device work that it launched, and by nothing else on the timeline. Above 0. */
  correlation?: number;
  /** A track takes these two from its first span. For a host span, the device is its process. */
  deviceName?: string;
  rank?: number;
  details?: Record<string, string | number | boolean>;
}

export type GapReason = 'dropped' | 'paused' | 'restart' | 'device-lost' | 'suspended' | 'not-sampled';

/** A stretch with no samples, and why. It applies to the tables that match each of its non-null fields. */
export interface Gap<Time = bigint> {
  device: string | null;
  tile: number | null;
  group: string | null;
  kind: Table['kind'] | null;
  startNs: Time;
  endNs: Time;
  reason: GapReason;
  message: string;
  /** How many rows are missing, where that is known. */
  lostRows?: number;
}

/**
 * Takes timeline data from a device, an importer or a recording. Live times are CLOCK_MONOTONIC_RAW.
 * A sink may keep what it is given, so a producer never writes to an array again.
 */
export interface Sink {
  segment(segment: Segment): void;
  /** Comes before a table's first batch, and again if its columns or period change. */
  declare(table: Table): void;
  append(batch: Batch): void;
  span(span: Span): void;
  gap(gap: Gap): void;
}

/** A call of a sink's method as data, to cross a pipe or wait in a queue. */
export type SinkMessage = {
  [Method in keyof Sink]: { method: Method; value: Parameters<Sink[Method]>[0] };
}[keyof Sink];

export function forwardingSink(send: (message: SinkMessage) => void): Sink {
  return {
    segment: (value) => send({ method: 'segment', value }),
    declare: (value) => send({ method: 'declare', value }),
    append: (value) => send({ method: 'append', value }),
    span: (value) => send({ method: 'span', value }),
    gap: (value) => send({ method: 'gap', value }),
  };
}

export function deliver(sink: Partial<Sink>, { method, value }: SinkMessage): void {
  (sink[method] as ((value: unknown) => void) | undefined)?.call(sink, value);
}
