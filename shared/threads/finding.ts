/** A figure behind a finding, ready to print. */
export interface Evidence {
  label: string;
  value: string;
}

/** Something about a launch that its author would want to act on. */
export interface Finding {
  /** Of threads: `invalid-records`, `stragglers`, `last-wave`, `idle-cores`, `uneven-cores`, `simd-lanes` or `probe-cost`. */
  kind: string;
  message: string;
  /** The linear ids of the work-groups that it is about, ascending. */
  groups: number[];
  evidence: Evidence[];
  /** An error is a fault in the kernel, such as a data race. The default is a warning. */
  severity?: 'error' | 'warning';
  /** What to try. */
  advice?: string;
  /** For what could be chance: whether it held across repeats. False when there was only one table. */
  confirmed?: boolean;
  /** The cores that it is about. */
  cores?: number[];
  /** The lines of the user's source that it is about, from 1. */
  lines?: number[];
}
