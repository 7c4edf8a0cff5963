/** How the machine, its driver and its GPU behave. A process reads those of the first block once, when it starts. */
export interface Conditions {
  noGpu: boolean;
  /** The user is not in the render group. */
  renderNodeDenied: boolean;
  /** Offers nothing newer than API 1.4 on any loader, and lists cards whatever the hierarchy. */
  oldDriver: boolean;
  /** As from Xe2 on: 56-bit metric and 64-bit device timestamps, EU stall sampling, and no legacy Sysman. */
  xe2: boolean;
  /** One driver handle for each card. */
  driverPerCard: boolean;
  /** With ZET_ENABLE_METRICS=1, initialisation fails with DEPENDENCY_UNAVAILABLE. */
  metricsLibrariesMissing: boolean;

  /** Listing groups gives UNKNOWN. */
  metricsLibraryOld: boolean;
  /** The paranoid sysctl is set: opening gives UNKNOWN, and EuStallSampling is not listed. */
  metricsDenied: boolean;
  /** Something else has the counters: opening gives UNKNOWN. */
  otherProfiler: boolean;
  /** The hardware buffer is 16 MiB whatever was asked. */
  fixedBufferSize: boolean;
  /** A larger notifyEveryNReports is refused with UNKNOWN. 0 is no limit. */
  maxNotifyReports: number;
  /** Calculating EU stall data gives WARNING_DROPPED_DATA. */
  stallDataDropped: boolean;
  /** Queries come back with ReportLost set. */
  queryReportsLost: boolean;
  /** 0 is the model's own. */
  kernelTimestampBits: 0 | 32 | 36 | 64;

  /** `phases` is what users get. Tests start with `steady`, which is busy and never throttles by itself. */
  workload: 'phases' | 'steady' | 'idle';
  noiseless: boolean;

  /** Temperature sensors and engines are left out of their lists, and energy is INSUFFICIENT_PERMISSIONS. */
  sensorsDenied: boolean;
  /** SUCCESS with -1 for frequency fields, power limits and the PCI link, and "unknown" for strings. */
  sentinels: boolean;
  /** Memory bandwidth and PCI statistics are UNSUPPORTED_FEATURE. */
  noTrafficCounters: boolean;
  /** Memory bandwidth counters roll over at this width. 0 is 64. */
  bandwidthCounterBits: number;
  /** Engine times are in clock ticks, as on the xe kernel driver. */
  engineTimesInTicks: boolean;
  /** Energy readings repeat their last counter and timestamp. */
  energyFrozen: boolean;
  /** This many times, a process appears between the two calls that list them. */
  processArrivals: number;
  /** Clearing RAS counters is allowed. */
  root: boolean;
  /** Setting a range gives INSUFFICIENT_PERMISSIONS. */
  frequencyDenied: boolean;
  /** Setting a range does the first of its two writes, then fails with UNKNOWN. */
  frequencyHalfWritten: boolean;
  /** The kernel publishes no default range, so {-1, -1} does not restore it. */
  noDefaultFrequencies: boolean;
}

/** A card by its index, and a tile of it. Where this is an input, leaving one out means all of them. */
export interface Place {
  device?: number;
  tile?: number;
}

export const RESULT_CODES = {
  NOT_READY: 1,
  DEVICE_LOST: 0x70000001,
  OUT_OF_HOST_MEMORY: 0x70000002,
  OUT_OF_DEVICE_MEMORY: 0x70000003,
  INSUFFICIENT_PERMISSIONS: 0x70010000,
  NOT_AVAILABLE: 0x70010001,
  DEPENDENCY_UNAVAILABLE: 0x70020000,
  UNINITIALIZED: 0x78000001,
  UNSUPPORTED_FEATURE: 0x78000003,
  INVALID_ARGUMENT: 0x78000004,
  HANDLE_OBJECT_IN_USE: 0x78000006,
  UNKNOWN: 0x7ffffffe,
};

/** What a Level Zero call does in place of its work, or before it. A hang ends when the fault is cleared. */
export type Fault = (
  { fail: keyof typeof RESULT_CODES } | { delayMs: number } | { does: 'hang' | 'crash' | 'exit' }
) & {
  /** Lets this many calls pass first. */
  after?: number;
  /** Strikes this many calls, then ends. The default is every call. */
  times?: number;
  /** Only calls whose first argument belongs to this card. */
  device?: number;
};

export const THROTTLE_REASONS = ['power', 'burst', 'current', 'thermal', 'psu', 'software', 'hardware'] as const;

export interface Episode extends Place {
  reasons: (typeof THROTTLE_REASONS)[number][];
  durationMs: number;
  /** How long from now it starts. */
  inMs?: number;
  /** What the clock is held to. The default is half its maximum. */
  mhz?: number;
}

/** What one streamer delivered on one tile, or what the queries of one pool measured. */
export interface Totals extends Required<Place> {
  group: string;
  mode: 'stream' | 'query';
  open: boolean;
  /** The granted period. */
  periodNs: number;
  /** Raw reports that were read (one more than the rows they give), or queries that ended. */
  reports: number;
  droppedReports: number;
  /** How many reads gave WARNING_DROPPED_DATA. */
  overflows: number;
  /** How often the timestamp wrapped between the first and the last report. */
  wraps: number;
  /** The host time of the first and the last report. */
  firstNs: bigint;
  lastNs: bigint;
  /** Each additive metric's sum over all rows. */
  sums: Record<string, bigint>;
  /** The part of `sums` that lies in rows that span an overflow. */
  inGaps: Record<string, bigint>;
  /** Each other metric's mean over all rows, weighted by GpuTime. */
  means: Record<string, number>;
}

export interface SensorLog {
  device: number;
  /** Null for a sensor of the whole card. */
  tile: number | null;
  /** Such as `temperature.gpu`, `frequency.actual`, `energy` (microjoules) or `power` (the true watts). */
  name: string;
  last: number;
  min: number;
  max: number;
  reads: number;
}

export interface LaunchLog {
  pid: number;
  device: number;
  /** Null when it ran on the whole card. */
  tile: number | null;
  kind: 'kernel' | 'copy';
  name: string;
  groupCount: number[];
  groupSize: number[];
  threads: number;
  bytes: number;
  startNs: bigint;
  /** 0 while it runs. */
  endNs: bigint;
  /** The length that its timestamps give. */
  durationNs: number;
}

export type HandleKind =
  | 'context'
  | 'streamer'
  | 'queryPool'
  | 'query'
  | 'queue'
  | 'list'
  | 'fence'
  | 'eventPool'
  | 'event'
  | 'module'
  | 'buildLog'
  | 'kernel'
  | 'memory'
  | 'image'
  | 'sampler';

export interface Snapshot {
  /** Each is "CALL: what was wrong". A handle still open at an orderly exit is one. */
  violations: string[];
  /** Open handles of living processes. Kinds with none are left out. */
  handles: Partial<Record<HandleKind, number>>;
  /** The living processes that have the driver loaded. */
  pids: number[];
  /** How often each Level Zero function was entered. */
  calls: Record<string, number | undefined>;
  /** The latest 64, oldest first. */
  totals: Totals[];
  sensors: SensorLog[];
  frequencyRanges: (Required<Place> & { min: number; max: number })[];
  /** The latest 4,096, oldest first. */
  launches: LaunchLog[];
}
