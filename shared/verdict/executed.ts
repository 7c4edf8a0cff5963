// What a launch executes, by the instruction mix, and the GPU that it is weighed on.

/** A place in the source that a finding blames, as an experiment needs it. A branch or a call has only its line. */
export interface Site {
  line: number;
  /** In the line as it is after preprocessing. 0 if unknown. */
  column: number;
  direction?: 'read' | 'write' | 'atomic';
  space?: 'global' | 'local' | 'private';
  /** The argument or variable. */
  buffer?: string;
  /** The commonest distance between neighbouring lanes' addresses. Null if there is none. */
  strideBytes?: number | null;
  elementBytes?: number;
}

/** One read, write or atomic in the source. Its counts are for the whole launch. */
export interface Access extends Required<Site> {
  /** The strides that matter, ascending. Empty if the addresses follow none. */
  strides: number[];
  /** An image's layout is the hardware's, and a block's shape is the point of it. */
  isShaped: boolean;
  issues: number;
  lanes: number;
  bytes: number;
  /** Of 64 bytes, summed over the issues; and the fewest that would hold the same bytes. */
  cacheLines: number;
  cacheLinesNeeded: number;
  /** The same in the machine's `blockBytes`. */
  blocks: number;
  blocksNeeded: number;
  bankConflicts: number;
  contention?: { lanesPerAddress: number; addresses: number; hottestShare: number };
}

export interface ExecutedLine {
  line: number;
  branches: number;
  divergentBranches: number;
  /** Lanes that its branches switched off, summed over the arithmetic that followed. */
  idleLanes: number;
  barriers: number;
  flopsFp64: number;
}

/** A division or a function that a GPU has no single instruction for. */
export interface SlowOperation {
  line: number;
  /** `integer division`, `division`, or a function's name. */
  operation: string;
  /** By sub-groups, for each element of a vector. */
  issues: number;
}

/** The rates of a GPU. A cluster is where a work-group lives: an Xe-core or an SM. */
export interface Machine {
  /** False for a stand-in, as when the kernel ran on a CPU: its time then says nothing of these rates. */
  isMeasured: boolean;
  width: number;
  banks: number;
  /** The least that it moves between its caches. */
  blockBytes: number;
  clusters: number;
  clockHz: number;
  flopsPerSecond: number;
  /** How many times as long a double's arithmetic takes as a float's. */
  fp64Cost: number;
  bytesPerSecond: number;
  localBytesPerSecond: number;
}

export interface Executed {
  machine: Machine;
  groups: number;
  groupItems: number;
  subGroups: number;
  /** Vector arithmetic issued, as the source is written. */
  arithmetic: number;
  flops: number;
  accesses: Access[];
  lines: ExecutedLine[];
  slowMath: SlowOperation[];
  /** By name. */
  buffers: Record<string, { bytes: number; type: string } | undefined>;
}
