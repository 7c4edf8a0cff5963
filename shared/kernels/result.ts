import type { ErrorBody } from '../base/errors.ts';
import type { Device } from '../model/device.ts';
import type { Missing, Provenance } from '../model/reading.ts';
import type { LaunchContext } from '../threads/context.ts';
import type { Finding } from '../threads/finding.ts';
import type { ThreadSummary } from '../threads/summary.ts';
import type { ThreadTable } from '../threads/table.ts';
import type { KernelFinding } from '../verdict/evidence.ts';
import type { Verdict } from '../verdict/verdict.ts';
import type { KernelDevice, KernelFacts } from './device.ts';
import type { Diagnostic } from './diagnostics.ts';
import type { Experiment } from './experiment.ts';
import type { ImageShape } from './image.ts';
import type { Launch } from './launch.ts';

export interface Timing {
  medianNs: number;
  minNs: number;
  maxNs: number;
  /** The interquartile range over the median. */
  spread: number;
  warmup: number;
  repeats: number;
  samplesNs: number[];
}

/** A buffer after one launch. The figures cover every scalar in it. */
export interface BufferSummary {
  /** Of an element, such as `float4`. */
  type: string;
  count: number;
  bytes: number;
  /** Set for an image, whose elements are its pixels as they are stored. */
  image?: ImageShape;
  /** Whether the kernel wrote other values to it. */
  changed: boolean;
  /** NaN if any value is. */
  sum: number;
  /** Of the values that are not NaN. */
  min: number | null;
  max: number | null;
  nans: number;
}

export interface OutputCheck {
  /** `close` is within rounding. `unstable` means that the reference's own runs differ as much. */
  verdict: 'identical' | 'close' | 'unstable' | 'different';
  message: string;
  /** Those that are not identical. */
  buffers: string[];
}

export interface ProbeReport {
  /** The cheapest of those `tried`. */
  form: string;
  time: Timing;
  /** Probed over plain time, less 1. */
  cost: number;
  facts: KernelFacts;
  /** Probed against plain. */
  outputs: OutputCheck;
  tried: { form: string; cost: number }[];
}

/** One metric over one launch. */
export interface LaunchCounter {
  group: string;
  name: string;
  unit: string;
  tile: number | null;
  /** Null if the driver marked the report as lost. */
  value: number | bigint | null;
}

/** Runs that an earlier release stored have no verdict, and their findings no gains. */
export interface RunResult extends Partial<Omit<Verdict, 'findings'>> {
  /** Names its outputs for as long as the server holds them. */
  id: string;
  /** The recording that keeps it, if one does. */
  recording?: string;
  /** Milliseconds since 1970. */
  startedMs: number;
  /** Runs that an earlier release stored lack it. */
  endedMs?: number;
  provenance: Provenance;
  device: Device;
  hardware: KernelDevice;
  /** As given, but with `data` empty. */
  launch: Launch;
  kernel: string;
  global: number[];
  /** As given, or as zescope chose it. */
  local: number[];
  /** Of the plain kernel. Its `localBytes` includes __local arguments. */
  facts: KernelFacts;
  time: Timing;
  /** Null if the kernel times itself, or took no probes. */
  probe: ProbeReport | null;
  /** One for each of a few launches. Views show the first, and the others confirm its stragglers. */
  tables: ThreadTable[];
  /** What the analysis of the tables was told. */
  context: LaunchContext;
  /** Of the first table. */
  threads: ThreadSummary | null;
  findings: (Finding & Partial<KernelFinding>)[];
  /** Those of the threads alone, however little they would gain. */
  threadFindings?: Finding[];
  /** The variants that were timed for the findings' gains. */
  experiments?: Experiment[];
  /** Why there are no tables. */
  threadsMissing?: Missing;
  buffers: Record<string, BufferSummary>;
  /** Against the launch's `expected`. */
  expected?: OutputCheck;
  counters?: LaunchCounter[];
  /** How the GPU was throttled or shared meanwhile, if it was. */
  disturbance?: string;
  warnings: Diagnostic[];
  /** Whatever else the user should know, such as an intrinsic that the device lacks. */
  notes: string[];
  /** What the kernel printed in its first launch. */
  printed: string;
}

export const hasVerdict = <Run extends Partial<Pick<Verdict, 'bottleneck'>>>(run: Run): run is Run & Verdict =>
  run.bottleneck !== undefined;

export const threadFindingsOf = (run: Pick<RunResult, 'findings' | 'threadFindings'>): Finding[] =>
  run.threadFindings ?? run.findings;

/** What a recording keeps in one piece. The tables are large, and are read only by those who need them. */
export type RunFigures = Omit<RunResult, 'tables'>;

export interface SweepPoint {
  /** The swept values. */
  defines: Record<string, string | number>;
  /** As evaluated. Null if the point failed before that. */
  local: number[] | null;
  /** As it was asked for, such as `TS,TS`. Absent where zescope chose it. */
  localExpression?: Launch['local'];
  /** The launch's own settings, against which the others are checked. */
  baseline: boolean;
  time?: Timing;
  /** The baseline's median over this one's. */
  speedup?: number;
  facts?: KernelFacts;
  outputs?: OutputCheck;
  /** Why it did not run. */
  error?: ErrorBody;
}

export interface SweepResult {
  device: Device;
  provenance: Provenance;
  kernel: string;
  /** Fastest first; then those with different outputs; then those that failed. */
  points: SweepPoint[];
  /** How many points a cancelled sweep did not reach. */
  untried: number;
  notes: string[];
}
