import type { Provenance } from './reading.ts';
import type { DeviceLocation } from './series.ts';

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
  /** Nothing of the process was traced, so its GPUs' time counts neither as idle nor at all. */
  'pause',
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

/** All of a span but its times and correlation. A null among its details stands for a number that each span has. */
export interface SpanType extends Omit<Span, 'id' | 'startNs' | 'endNs' | 'correlation' | 'details'> {
  details?: Record<string, string | number | boolean | null>;
}

/** Spans in any order, a column for each field. Times count from `baseNs`. */
export interface SpanBatch {
  baseNs: bigint;
  types: SpanType[];
  /** A position in `types`. */
  type: Uint32Array;
  startNs: Float64Array;
  endNs: Float64Array;
  /** 0 for none. */
  correlation: Float64Array;
  /** Span after span, a value for each null in its type's details. */
  numbers: Float64Array;
}
