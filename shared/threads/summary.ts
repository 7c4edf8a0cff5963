import { alignmentErrorNs, type Alignment } from './align.ts';
import type { LaunchContext } from './context.ts';
import type { Finding } from './finding.ts';
import { findingsOf } from './findings/all.ts';
import { regionCosts, type RegionCost } from './regions.ts';
import type { ThreadTable } from './table.ts';
import { cyclesAt, timingOf, type Timing } from './timing.ts';

/** The figures are null when no record is valid. */
export interface ThreadSummary {
  /** Includes the invalid. */
  count: number;
  invalid: number;
  /** After alignment. */
  spanCycles: number | null;
  cycles: { median: number | null; p99: number | null; max: number | null };
  /** `errorNs` is the 99th-percentile start error, where the device has a global timer to check against. */
  alignment: Alignment & { errorNs: number | null };
  regions: RegionCost[];
}

export interface ThreadReport {
  threads: ThreadSummary;
  findings: Finding[];
}

/** `repeats` are the tables of other runs of the same launch. They tell a slow work-group from an unlucky one. */
export function analyseThreads(table: ThreadTable, context?: LaunchContext, repeats: ThreadTable[] = []): ThreadReport {
  const timing = timingOf(table, context);
  return { threads: summaryOf(timing), findings: findingsOf(timing, repeats) };
}

export function summaryOf(timing: Timing): ThreadSummary {
  const { table, valid } = timing;
  const at = (fraction: number): number | null => (valid.length > 0 ? cyclesAt(timing, fraction) : null);
  return {
    count: table.start.length,
    invalid: table.start.length - valid.length,
    spanCycles: valid.length > 0 ? timing.span : null,
    cycles: { median: at(0.5), p99: at(0.99), max: at(1) },
    alignment: { ...timing.alignment, errorNs: alignmentErrorNs(table, valid, timing.start) },
    regions: regionCosts(timing, valid),
  };
}
