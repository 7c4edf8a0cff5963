// Where a traced program's time went. Times are nanoseconds on the timeline's axis.
import type { DeviceLocation } from '../model/series.ts';
import type { TimeRange } from '../model/timeline.ts';
import type { Finding } from '../threads/finding.ts';

/** Why a GPU had nothing to run, each with the words for it. */
export const idleCauses = {
  host: 'The host was busy with other work',
  launch: 'The host was launching short kernels',
  sync: 'The host had just waited for the GPU',
  copy: 'The host was staging a copy',
  compile: 'The host was compiling',
  communication: 'The host was waiting for other ranks',
  queued: 'The next work was queued, but had not started',
} as const;
export type IdleCause = keyof typeof idleCauses;

/** Stands in `idleIn` for time that no range, call or operator covers. */
export const UNNAMED_HOST_CODE = '(host code outside any range)';

/** A cause is reported from this share of the GPUs' time. */
export const LEAST_SHARE = 0.1;

/** A host span is followed to no more launches than this. */
export const MAX_FLOWS = 100;

/** A GPU, or one tile of it, as one rank uses it. */
export interface Gpu extends DeviceLocation {
  deviceName: string;
  rank: number | null;
}

/** The last four add up to the first. Overlapping work counts once: as compute, or else as communication. */
export interface TimeSplit {
  spanNs: number;
  computeNs: number;
  communicationNs: number;
  copyOnlyNs: number;
  idleNs: number;
}

/** From a GPU's first work to the end of its last, or the part of that which is in a selection. */
export interface GpuTime extends Gpu, TimeSplit, TimeRange {
  /** The program's innermost ranges, or else its host calls, or else its operators. Longest first. */
  idleIn: { name: string; ns: number }[];
  idleCauses: { cause: IdleCause; ns: number }[];
}

/** It starts when the previous step's work is done, and ends when its own is, however far ahead the host runs. */
export interface Step extends Gpu, TimeSplit, TimeRange {
  name: string;
  /** Where the card's energy was recorded. */
  joules?: number;
}

export interface CallTotal {
  name: string;
  calls: number;
  totalNs: number;
  meanNs: number;
  minNs: number | null;
  maxNs: number | null;
}

export interface DeviceTime {
  name: string;
  calls: number;
  /** Of the kernels, copies and fills that were launched in it, and in nothing of its kind nested in it. */
  deviceNs: number;
}

export interface OperatorTime extends DeviceTime {
  /** By the shapes of its inputs, where the trace has them. Longest first. */
  shapes: { shapes: string; calls: number; deviceNs: number }[];
}

export interface RankTime {
  rank: number;
  /** Compute and copies. */
  busyNs: number;
  /** Communication, on the GPU or on the host, that none of its other work hides. */
  waitNs: number;
  /** The longest few. */
  kernels: CallTotal[];
  hostCalls: CallTotal[];
}

export type ProgramFindingKind =
  | 'host-bound'
  | 'launch-bound'
  | 'sync-bound'
  | 'copy-bound'
  | 'communication-bound'
  | 'stalled-queue'
  | 'rank-imbalance'
  | 'compile-time'
  | 'throttled';

export interface ProgramFinding extends Finding {
  kind: ProgramFindingKind;
  advice: string;
  /** The most that a fix could gain: 2 is twice as fast. Null if unknown. */
  speedup: number | null;
  speedupBasis: 'bound';
  lostNs: number;
  /** The longest single case, and the range, call or copy that is most to blame. */
  worst: TimeRange & Gpu & { name: string };
}

/** Each list is longest first, but for steps and ranks, which are in their own order. */
export interface Explanation {
  gpuTime: GpuTime[];
  steps: Step[];
  /** The median of the steps' lengths. */
  stepNs: number | null;
  operators: OperatorTime[];
  ranges: (DeviceTime & { hostNs: number })[];
  hostCalls: CallTotal[];
  /** Empty unless there are several. */
  ranks: RankTime[];
  /** The largest gain first. */
  findings: ProgramFinding[];
}

export interface RangeExplanation extends Explanation {
  kernels: CallTotal[];
  /** Set if a live range held too many spans, so that only its part from this time on is explained. */
  sinceNs?: number;
}

/** Idle time as it is drawn. Stretches that start in one pixel come as one, named after what took most of it. */
export interface IdleStretch extends TimeRange {
  /** Less than its length, if it stands for several. */
  idleNs: number;
  cause: IdleCause;
  name: string;
}

export interface GpuActivity extends Gpu {
  idle: IdleStretch[];
  /** For each pixel, the mean number of launches that the host had made and the GPU had not started. */
  queueDepth: number[];
}
