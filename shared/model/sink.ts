import type { Batch, Table } from './series.ts';
import { spansIn } from './span-batch.ts';
import type { Span, SpanBatch } from './span.ts';

export * from './span.ts';

/** Ties the source's clock to the calendar. A restart or a suspend opens a new segment. */
export interface Segment {
  clockNs: bigint;
  /** Nanoseconds since 1970 at `clockNs`, or null when the source does not say. */
  wallNs: bigint | null;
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
 * A sink may keep what it is given, except for a batch of rows, whose memory the producer uses again: see `keepable`.
 */
export interface Sink {
  segment(segment: Segment): void;
  /** Comes before a table's first batch, and again if its columns or period change. */
  declare(table: Table): void;
  append(batch: Batch): void;
  span(span: Span): void;
  /** For a program's launches and calls. `deliver` hands them one by one to a sink that lacks it. */
  spans?(batch: SpanBatch): void;
  gap(gap: Gap): void;
}

/** A call of a sink's method as data, to cross a pipe or wait in a queue. */
export type SinkMessage = {
  [Method in keyof Sink]-?: { method: Method; value: Parameters<Required<Sink>[Method]>[0] };
}[keyof Sink];

/** The message in a form that can wait in a queue. */
export function keepable(message: SinkMessage): SinkMessage {
  return message.method === 'append' ? { method: 'append', value: copyOfBatch(message.value) } : message;
}

export function copyOfBatch({ endNs, durationNs, columns, ...batch }: Batch): Batch {
  return {
    ...batch,
    endNs: endNs.slice(),
    durationNs: durationNs.slice(),
    columns: columns.map((values) => values.slice()),
  };
}

export function forwardingSink(send: (message: SinkMessage) => void): Required<Sink> {
  return {
    segment: (value) => send({ method: 'segment', value }),
    declare: (value) => send({ method: 'declare', value }),
    append: (value) => send({ method: 'append', value }),
    span: (value) => send({ method: 'span', value }),
    spans: (value) => send({ method: 'spans', value }),
    gap: (value) => send({ method: 'gap', value }),
  };
}

export function deliver(sink: Partial<Sink>, { method, value }: SinkMessage): void {
  if (method === 'spans' && !sink.spans && sink.span) for (const span of spansIn(value)) sink.span(span);
  else (sink[method] as ((value: unknown) => void) | undefined)?.call(sink, value);
}

/** For a sink that passes batches on to another. */
export const spansTo =
  (sink: Partial<Sink>) =>
  (value: SpanBatch): void =>
    deliver(sink, { method: 'spans', value });
