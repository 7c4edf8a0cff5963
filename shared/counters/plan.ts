import type { Sampling } from './catalogue.ts';

export interface PlannedGroup {
  name: string;
  /** The metrics that were asked for and are read from this group. */
  metrics: string[];
  /** The device's UUID. */
  device: string;
  deviceIndex: number;
  /** Null for the whole device, which takes every tile. */
  tile: number | null;
  domain: number;
  source: string;
}

/** Groups that can be collected at the same time. */
export interface Pass {
  groups: PlannedGroup[];
  /** Counters that select exactly this pass. */
  events: string[];
}

export interface Plan {
  /** Whether one pass is enough. */
  compatible: boolean;
  sampling: Sampling;
  passes: Pass[];
  /** A smallest set of the counters that cannot share a pass. Empty when all can. */
  conflicts: string[];
  /** Why they cannot, in a sentence or two. */
  explanation: string | null;
  /** False if the search ran out of budget: the plan works, but one with fewer passes may exist. */
  proven: boolean;
}

/** What adding an event to a selection would do. */
export type Cost =
  | { cost: 'selected' | 'free' }
  /** `conflicts` is a smallest set of the selected counters that it cannot join. */
  | { cost: 'pass'; extraPasses: number; conflicts: string[]; reason: string }
  | { cost: 'unavailable'; reason: string };
