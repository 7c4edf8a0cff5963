// What viewers see of live data or a recording. Times here are nanoseconds on the timeline's own axis.
import type { Provenance } from './reading.ts';
import type { DeviceLocation, Series } from './series.ts';
import type { Gap, Span, SpanKind } from './sink.ts';

export interface TimeRange {
  startNs: number;
  endNs: number;
}

export interface SpanTrack extends DeviceLocation {
  id: string;
  kind: SpanKind;
  lane: string;
  provenance: Provenance;
  deviceName?: string;
  rank?: number;
}

export interface TimelineIndex extends TimeRange {
  /** Milliseconds since 1970 at the axis' zero, or null when the data has no calendar time. */
  wallOriginMs: number | null;
  series: Series[];
  spanTracks: SpanTrack[];
}

/** Bucket i covers the rows that end in [(first + i) × 2^level, (first + i + 1) × 2^level) ns. */
export interface Grid {
  level: number;
  first: number;
  length: number;
}

/** One series on a grid. An empty bucket has count 0. For flags, `max` is the OR of the values. */
export interface Buckets extends Grid {
  count: Uint32Array;
  min: Float64Array;
  max: Float64Array;
  sum: Float64Array;
  /** Σ value × duration: over `durationNs` it is the time-weighted mean. */
  weightedSum: Float64Array;
  /** Σ duration: `sum` over it is the rate of a count. */
  durationNs: Float64Array;
}

/** A span as drawn. Spans of a track too close to tell apart come merged into one, with `count` above 1. */
export interface TrackSpan extends Span<number> {
  track: string;
  count: number;
}

/** A launch, and where it leads. */
export interface Flow {
  launch: TrackSpan;
  /** The kernels and copies that it launched. */
  work: TrackSpan[];
  /** The operators, ranges and step that it was made in, innermost first. */
  callers: TrackSpan[];
}

export interface Annotations {
  spans: TrackSpan[];
  gaps: Gap<number>[];
}

/** With no values in the range, each figure is null. */
export interface SeriesStatistics {
  series: string;
  count: number;
  /** Rows that have no value for this series. */
  missing: number;
  min: number | null;
  max: number | null;
  /** Arithmetic. */
  mean: number | null;
  /** By the series' aggregation: the sum, the time-weighted mean or the OR. */
  aggregate: number | null;
  /** For counts: the sum per second of sampled time. */
  perSecond: number | null;
  /** False where only coarse history is left, so that the range's edges are approximate. */
  exact: boolean;
}

/** The finest grid on which a range takes no more buckets than pixels, give or take its two edges. */
export function gridFor({ startNs, endNs }: TimeRange, pixels: number): Grid {
  const level = Math.max(0, Math.ceil(Math.log2((endNs - startNs) / pixels)));
  const first = Math.floor(startNs / 2 ** level);
  return { level, first, length: Math.floor(endNs / 2 ** level) - first + 1 };
}

export function spanTrackId(span: DeviceLocation & { kind: SpanKind; lane?: string }): string {
  return JSON.stringify([span.device, span.tile, span.kind, span.lane ?? '']);
}
