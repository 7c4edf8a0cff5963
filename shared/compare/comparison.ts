import type { OutputCheck } from '../kernels/result.ts';
import type { Provenance } from '../model/reading.ts';
import type { ExplainedChange } from '../verdict/change.ts';

export type Verdict = 'pass' | 'regression' | 'inconclusive';

export const DEFAULT_THRESHOLD = 0.02;
export const CONFIDENCE = 0.99;

/** The candidate's time over the base's, less 1: 0.1 is 10 % slower. */
export interface Change {
  estimate: number;
  /** Where the true change lies, at `CONFIDENCE`. Null with too few launches to say. */
  interval: [low: number, high: number] | null;
}

export interface Distribution {
  count: number;
  median: number;
  /** Ascending. Evenly spaced quantiles stand in for a long list. */
  values: number[];
}

export interface Pair<Value> {
  base: Value;
  candidate: Value;
}

/** The distributions are of nanoseconds. */
export interface KernelComparison extends Pair<Distribution> {
  name: string;
  change: Change;
  verdict: Verdict;
  /** Which times moved, if both sides have an Intel GPU's counters. */
  explanation?: ExplainedChange;
}

/** A counter's aggregate or a region's cycles. Null on the side that lacks it. */
export interface FigureComparison extends Pair<number | null> {
  name: string;
  unit: string;
}

export interface Side {
  name: string;
  device: string;
  driver: string;
  provenance: Provenance[];
}

export interface Attempt {
  rounds: number;
  change: Change;
  verdict: Verdict;
  /** Throttling or another process, which makes its times count for nothing. */
  disturbance?: string;
}

/** Nanoseconds on each side. */
export interface TimeDifference extends Pair<number> {
  name: string;
}

/** Times are the mean for one GPU and, where both traces have steps, for one step. The largest differences come first. */
export interface TraceComparison {
  steps?: Omit<KernelComparison, 'name'>;
  /** Compute, copies, communication and idle time. */
  parts: TimeDifference[];
  idleIn: TimeDifference[];
  operators: TimeDifference[];
  kernels: TimeDifference[];
}

/** What decides a comparison of recordings: the time of each launch, or that of a step. */
export const gates = ['kernels', 'steps'] as const;
export type Gate = (typeof gates)[number];

export interface Comparison extends Pair<Side> {
  verdict: Verdict;
  reason: string;
  /** The slowdown that is tolerated. */
  threshold: number;
  confidence: number;
  method: 'interleaved' | 'recordings';
  /** Those that both sides have, longest first. */
  kernels: KernelComparison[];
  /** Differences that make the comparison less than fair, such as the device or the driver. */
  warnings: string[];
  counters: FigureComparison[];
  regions: FigureComparison[];
  trace?: TraceComparison;
  threadCycles?: Pair<Distribution>;
  outputs?: OutputCheck;
  attempts?: Attempt[];
}
