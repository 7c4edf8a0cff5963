// What is known of one launch of a kernel, in terms that do not depend on how it was measured.
import type { Finding } from '../threads/finding.ts';
import type { Executed, Site } from './executed.ts';

export type Limiter = 'compute' | 'matrix' | 'memory' | 'cache' | 'local-memory' | 'latency' | 'launch' | 'unknown';

/** How busy a pipe or a level of memory is: one row of the speed of light. */
export interface UnitLoad {
  /** Such as `xmx` or `memory`. */
  id: string;
  /** Reads well inside a sentence: `the matrix pipe (XMX)`. */
  name: string;
  /** What the kernel is limited by if this unit is full. */
  limiter: Limiter;
  /** Its share of its ceiling, from 0 to 1. Null if the ceiling is unknown. */
  utilization: number | null;
  perSecond?: number;
  ceilingPerSecond?: number;
  rateUnit?: 'FLOP/s' | 'B/s';
  /** Where the device is not named: the share that it would be on the known products that fit, such as `an Arc B580`. */
  ifOn?: { products: string; utilization: number };
}

export interface FlopRate {
  /** Such as `FP32` or `XMX BF16`. */
  precision: string;
  perSecond: number;
  ceilingPerSecond: number | null;
  /** Counters of vector slots cannot tell an add from a multiply-add, or see idle lanes. */
  isUpperBound?: boolean;
}

export type MemoryLevel = 'slm' | 'l1' | 'l3' | 'memory' | 'host';

/** The bytes of one launch that a level gave and took. What was not counted is null. */
export interface Traffic {
  level: MemoryLevel;
  readBytes: number | null;
  writtenBytes: number | null;
  hitRatio: number | null;
}

export type StallReason = 'sbid' | 'send' | 'alu' | 'pipe' | 'barrier' | 'control' | 'fetch' | 'other';

/** Shares of the time, or of the thread slots, from 0 to 1. */
export interface Activity {
  active?: number;
  stalled?: number;
  occupancy?: number;
  /** Waiting for a shared unit, such as the load/store unit, to take a message. */
  held?: number;
  /** They overlap, so they may add up to more than `stalled`. */
  stalls?: Partial<Record<StallReason, number>>;
}

/** What the compiler made of the kernel. Spilled and private bytes are for each hardware thread. */
export interface CodeFacts {
  simdWidth?: number;
  registers?: number;
  /** Of one register. It is 4 where the driver counts these for each work-item, as NVIDIA's does. */
  registerBytes?: number;
  spillBytes?: number;
  privateBytes?: number;
  localBytes?: number;
}

/** Counts over one launch. */
export interface Events {
  threads?: number;
  slmAccesses?: number;
  bankConflicts?: number;
  l3Accesses?: number;
  atomics?: number;
}

export type { Site };

/** A change that was run, and gave the same outputs. */
export interface Fix {
  /** Such as `Pad the rows of tile`. */
  title: string;
  /** Set if its outputs were the same only within rounding. */
  isRounded?: boolean;
  /** What it replaces in the launch. `files` and `defines` hold only those that change. */
  launch: {
    files?: Record<string, string>;
    defines?: Record<string, string | number>;
    options?: string;
    global?: number[];
    local?: number[];
  };
  /** The kernel without it and with it, if they were timed side by side. */
  beforeNs?: number;
  afterNs?: number;
}

export interface KernelFinding extends Finding {
  /** The costliest first. */
  sites?: Site[];
  fix?: Fix;
  /** Set if the bound is for a model of a GPU, and not for the device that ran the kernel. */
  onModel?: boolean;
  /** 2 is twice as fast. Null if unknown. */
  speedup: number | null;
  /** `measured` by timing a variant of the kernel, or else an upper `bound`. */
  speedupBasis: 'measured' | 'bound';
}

/** The part of the evidence that a verdict repeats, for its tables and diagrams. */
export interface KernelFigures {
  timeNs: number;
  /** The units overlap, so the busiest one counts and their sum means nothing. */
  units?: UnitLoad[];
  flops?: FlopRate[];
  traffic?: Traffic[];
  activity?: Activity;
  code?: CodeFacts;
  events?: Events;
  /** The hardware threads that the device holds at once. */
  threadSlots?: number;
  /** The mean clock, which the ceilings of the pipes go by. */
  clockHz?: number;
  /** Set if it moves its buffers faster than device memory can, to the ceiling of that. */
  cachedAbovePerSecond?: number;
  /** Where the kernel ran on a CPU: its time on a model of a GPU, from which the gains come. */
  modelledNs?: number;
  /** What the reader should know about these figures, in whole sentences. */
  caveats?: string[];
}

export type EvidenceSource = 'counters' | 'source';

export interface KernelEvidence extends KernelFigures {
  /** Why the figures say nothing of the kernel, such as a query that lasted far longer than it. */
  unusable?: string;
  /** What there is, or could have been, of this kernel. By default only counters. */
  sources?: EvidenceSource[];
  executed?: Executed;
  /** The most hardware threads that could run at once, and what sets that, to follow "limited by". */
  resident?: { threads: number; reason: string };
  /** The lines that access spilled registers and private memory, the busiest first, and the arrays that may be there. */
  blame?: { spillLines?: number[]; privateLines?: number[]; privateArrays?: { name: string; line: number }[] };
  /** Those of other analyses, to be ranked with the rules' own. One of them replaces a rule's finding of its kind. */
  found?: (Finding & Partial<KernelFinding>)[];
  /** What those analyses looked for, and what they could not. */
  checked?: string[];
  unchecked?: Unchecked[];
}

export interface Unchecked {
  /** Such as `spills`. */
  what: string;
  /** What it would take, such as `the kernel's properties`. */
  needs: string;
}
