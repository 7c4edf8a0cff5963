import type { Provenance } from '../model/reading.ts';
import type { Aggregation, DeviceLocation } from '../model/series.ts';
import type { Gap, SpanKind } from '../model/sink.ts';
import type { LaunchContext } from '../threads/context.ts';
import type { Finding } from '../threads/finding.ts';
import type { ThreadSummary } from '../threads/summary.ts';
import type { CounterPass } from '../verdict/counters/pass.ts';
import type { CodeFacts } from '../verdict/evidence.ts';
import type { Verdict } from '../verdict/verdict.ts';
import type { MemoryPeak } from './memory.ts';
import type { About, Note } from './recording.ts';
import type { CallTotal, Explanation } from '../trace/explanation.ts';

/** With no values, each figure is null. A 64-bit integer that a double would round stays a bigint. */
export interface Figures {
  count: number;
  missing: number;
  min: number | bigint | null;
  max: number | bigint | null;
  /** Arithmetic. */
  mean: number | null;
  /** The sum, the time-weighted mean or the OR. Null for timestamps, codes and the like. */
  aggregate: number | bigint | null;
}

export interface SeriesSummary extends DeviceLocation, Figures {
  name: string;
  unit: string;
  deviceName: string;
  group: string;
  provenance: Provenance;
  aggregation: Aggregation;
  /** For a series of flags, the name of each bit. */
  flags?: string[];
}

export type KernelSummary = CallTotal;

export interface Submission {
  name: string;
  tile: number | null;
  calls: number | null;
  /** Totals: from append to submission, from there to the start, and from the start to the end. */
  appendNs: number | null;
  submitNs: number | null;
  executeNs: number | null;
}

export interface KernelProperties {
  name: string;
  simdWidth: number | null;
  registers: number | null;
  /** For each work-group. The other two are for each hardware thread. */
  slmBytes: number | null;
  privateBytes: number | null;
  spillBytes: number | null;
}

/** From the tables of a unitrace report. */
export interface ReportTables {
  /** Longest total first. */
  hostCalls: KernelSummary[];
  submissions: Submission[];
  kernelProperties: KernelProperties[];
}

export interface ContentSummary extends ReportTables, Omit<Explanation, 'findings'> {
  /** Null if there is no timeline. */
  durationNs: number | null;
  series: SeriesSummary[];
  /** Worked out from the totals of `series`, so each has only its aggregate. */
  derived: SeriesSummary[];
  /** Kernels and copies, longest total first. */
  kernels: KernelSummary[];
  /** A file's table of kernel times, where `kernels` come from its counter queries instead. */
  deviceTiming: KernelSummary[];
  /** By reason. Each device and tile counts by itself. */
  throttles: { name: string; episodes: number; totalNs: number }[];
  /** The most device memory that each process had in use, highest first. */
  memory: MemoryPeak[];
  /** How many there are of each kind. */
  spans: Partial<Record<SpanKind, number>>;
  gaps: Gap<number>[];
  threads: ThreadSummary | null;
  /** What each of a run's thread records stands for. */
  record?: LaunchContext['record'];
  /** Those of a trace are each a `ProgramFinding`. */
  findings: Finding[];
}

/** What a traced program's summary adds to each of its kernels. */
export interface KernelDetails {
  /** Of the time of all kernels and copies, from 0 to 1. */
  share: number;
  /** What the card used while it ran, where that was recorded. */
  joules?: number;
  /** Null where no sample touches the kernel. */
  counters: Record<string, number | null>;
  caveats: string[];
}

/** What a kernel with an Intel GPU's counters has. */
export interface CountedKernel extends Verdict {
  passes: CounterPass[];
  /** As its launches in a trace give them. */
  code: CodeFacts;
}

export interface DeviceEnergy {
  device: string;
  deviceName: string;
  joules: number;
}

export interface Summary extends ContentSummary, Partial<About> {
  kernels: (KernelSummary & Partial<KernelDetails & CountedKernel>)[];
  /** Of a stored run, whose one kernel has the rest of its verdict. */
  bottleneck?: Verdict['bottleneck'];
  /** Of a recorded program's whole run, for each card that reports it. */
  energy?: DeviceEnergy[];
  name: string;
  format: { id: string; title: string };
  warnings: string[];
  notes: Note[];
}

export interface KernelCounters {
  columns: { id: string; name: string; unit: string }[];
  /** `values` has one for each column, null where no sample touches the kernel. */
  kernels: (KernelSummary & {
    values: (number | null)[];
    caveats: string[];
    /** By table: how much of its time that table's rows cover. */
    countedNs: Record<string, number>;
    /** What its first launch says of its code. A copy has none. */
    code?: CodeFacts;
  })[];
}
