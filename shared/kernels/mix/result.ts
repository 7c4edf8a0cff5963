import type { Finding } from '../../threads/finding.ts';
import type { SlowOperation } from '../../verdict/executed.ts';
import type { MixAccess } from './access.ts';
import type { Counts, Derived, MixStats } from './stats.ts';

export const subGroupWidths = [8, 16, 32, 64] as const;
export const bankCounts = [8, 16, 32, 64] as const;
export type SubGroupWidth = (typeof subGroupWidths)[number];

/** Code from a header counts at the line that called it. */
export type MixLine = { line: number } & Counts & Derived;

export const faultKinds = ['out-of-bounds', 'data-race', 'barrier-divergence', 'invalid-operation'] as const;

/** For an error, `groups` holds the first work-groups that showed it. */
export interface MixFinding extends Finding {
  kind: (typeof faultKinds)[number] | 'divergence' | 'uncoalesced' | 'bank-conflicts' | 'atomics';
  /** An error is a fault in the kernel. A warning costs time. */
  severity: 'error' | 'warning';
  /** The first of `lines`. Null for a kernel that is defined in a header. */
  line: number | null;
  lines: number[];
  /** The index of the access that it is about. */
  access?: number;
}

/** What the sub-groups of one launch executed, at the compiler's IR level. */
export interface MixResult {
  version: 1;
  provenance: 'modelled';
  kernel: string;
  width: SubGroupWidth;
  /** Of `__local` memory, each four bytes wide. */
  banks: number;
  /** Whether the compiler's optimizer ran first. If not, the counts follow the source as written. */
  optimized: boolean;
  global: number[];
  local: number[];
  /** Where `executed` is less than `total`, the counts are scaled up from that sample. */
  workGroups: { total: number; executed: number; raceChecked: number };
  stats: MixStats;
  lines: MixLine[];
  /** In the order of the source. */
  accesses: MixAccess[];
  /** Divisions by a variable, and functions that take many instructions, of values that differ between lanes. */
  slowMath: SlowOperation[];
  findings: MixFinding[];
  /** What the reader should know about how far to trust it. */
  notes: string[];
}
