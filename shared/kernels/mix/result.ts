import type { Finding } from '../../threads/finding.ts';
import type { MixAccess } from './access.ts';
import type { Counts, Derived, MixStats } from './stats.ts';

export const subGroupWidths = [8, 16, 32, 64] as const;
export const bankCounts = [8, 16, 32, 64] as const;
export type SubGroupWidth = (typeof subGroupWidths)[number];

/** Code from a header counts at the line that called it. */
export type MixLine = { line: number } & Counts & Derived;

/** For an error, `groups` holds the first work-groups that showed it. */
export interface MixFinding extends Finding {
  kind:
    | 'out-of-bounds'
    | 'data-race'
    | 'barrier-divergence'
    | 'invalid-operation'
    | 'divergence'
    | 'uncoalesced'
    | 'bank-conflicts';
  /** An error is a fault that Oclgrind reported. A warning costs time. */
  severity: 'error' | 'warning';
  /** The first of `lines`. Null where Oclgrind gave no location. */
  line: number | null;
  lines: number[];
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
  findings: MixFinding[];
  /** What the reader should know about how far to trust it. */
  notes: string[];
}
