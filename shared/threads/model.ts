import type { Provenance } from '../model/reading.ts';
import { median } from '../base/numbers.ts';
import type { LaunchContext } from './context.ts';
import type { Finding } from './finding.ts';
import { findingsOf } from './findings/all.ts';
import { outliersOf } from './findings/outliers.ts';
import { groupColumn, groupTimes, type GroupTimes } from './groups.ts';
import { lanesOf, type Lanes } from './lanes.ts';
import { meanOf, occupancyLimit, occupancyOf, peakOf, type Occupancy, type OccupancyLimit } from './occupancy.ts';
import { shadesOf } from './shade.ts';
import { summaryOf, type ThreadSummary } from './summary.ts';
import type { ThreadTable } from './table.ts';
import { cyclesAt, timingOf, type Timing } from './timing.ts';

/** A table, and what a kernel run adds to it. */
export interface Threads {
  table: ThreadTable;
  context?: LaunchContext;
  /** A run's, which had repeats to confirm them. Without them, the table's own are worked out. */
  findings?: Finding[];
}

/** What a view says of the table as a whole. */
export interface Headline extends ThreadSummary {
  provenance: Provenance;
  /** What to call a record. */
  noun: string;
  laneCount: number;
  hasSlices: boolean;
  occupancy: { mean: number; peak: number; limit: OccupancyLimit | null };
  /** Work-groups that are slow in this table, and yet no stragglers. */
  unlucky: number;
}

/** The records in the order of `Lanes.items`, so that drawing reads memory straight through. */
export interface Bars {
  start: Float64Array;
  end: Float64Array;
  shade: Uint8Array;
}

/** All that the views need of one table, worked out once. It is plain data, so that a worker can hand it over. */
export interface ThreadModel extends Timing {
  headline: Headline;
  findings: Finding[];
  median: number;
  lanes: Lanes;
  bars: Bars;
  groupOf: Uint32Array;
  groups: GroupTimes & { shades: Uint8Array };
  occupancy: Occupancy;
}

export function modelOf({ table, context, findings }: Threads): ThreadModel {
  const timing = timingOf(table, context);
  const typical = cyclesAt(timing, 0.5);
  const lanes = lanesOf(timing);
  const groups = groupTimes(table, timing);
  const model = {
    ...timing,
    findings: findings ?? findingsOf(timing),
    median: typical,
    lanes,
    bars: barsOf(timing, lanes.items, shadesOf(timing.cycles, typical)),
    groupOf: groupColumn(table),
    groups: { ...groups, shades: shadesOf(groups.cycles, median(groups.cycles)) },
    occupancy: occupancyOf(timing),
  };
  return { ...model, headline: headlineOf(model) };
}

function barsOf({ start, end }: Timing, records: Uint32Array, shades: Uint8Array): Bars {
  const { length } = records;
  const bars = { start: new Float64Array(length), end: new Float64Array(length), shade: new Uint8Array(length) };
  for (let k = 0; k < length; k++) {
    const i = records[k];
    bars.start[k] = start[i];
    bars.end[k] = end[i];
    bars.shade[k] = shades[i];
  }
  return bars;
}

function headlineOf(model: Omit<ThreadModel, 'headline'>): Headline {
  const { table, context, findings, lanes, groups, occupancy, span } = model;
  const stragglers = new Set(findings.find(({ kind }) => kind === 'stragglers')?.groups);
  return {
    ...summaryOf(model),
    provenance: table.provenance,
    noun: context.record ?? 'thread',
    laneCount: lanes.count,
    hasSlices: table.slice !== undefined,
    occupancy: { mean: meanOf(occupancy, 0, span), peak: peakOf(occupancy), limit: occupancyLimit(model) },
    unlucky: outliersOf(groups, context).groups.filter((group) => !stragglers.has(group)).length,
  };
}
