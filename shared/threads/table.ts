import type { Provenance } from '../model/reading.ts';

export const NO_TICKET = 0xffff_ffff;

/** Time spent in a named part of the kernel, for each record. */
export interface RegionColumns {
  name: string;
  /** The index of the region that holds it. */
  parent: number | null;
  /** In the user's source, from 1. */
  firstLine: number;
  lastLine: number;
  /** How often the thread entered it. */
  count: Uint32Array;
  /** Over all entries. */
  cycles: Float64Array;
  /** Cycles from the thread's start to its first entry, where that was recorded. */
  offset?: Float64Array;
}

/**
 * One launch's timing records as parallel columns: a record for each hardware thread, or for each work-group.
 * Records with start >= end are invalid, and stay in the table to be counted.
 */
export interface ThreadTable {
  provenance: Provenance;
  /** Raw counter values. Each clock domain has its own origin. */
  start: BigUint64Array;
  end: BigUint64Array;
  /** Linear work-group id. */
  group?: Uint32Array;
  slice?: Uint32Array;
  /** Unique on the device: an EU, an SM or a logical CPU. Each is taken to be a clock domain. */
  core?: Uint32Array;
  /** The hardware thread's position in its core. */
  slot?: Uint32Array;
  /** A device-wide atomic counter, taken just before `start`. */
  ticket?: Uint32Array;
  /** The same, taken just after `end` by a sample of the records. The others hold `NO_TICKET`. */
  endTicket?: Uint32Array;
  /** How many SIMD lanes were active. */
  lanes?: Uint32Array;
  /** The start by a device-wide timer, where there is one. It checks the alignment and never feeds it. */
  trueStartNs?: Float64Array;
  regions?: RegionColumns[];
  /**
   * Set if each of several launches recorded a share of the work-groups. Starts are then aligned already, and records
   * that overlap need not have run together.
   */
  stitched?: { launches: number; uncertaintyCycles: number | null };
  cyclesPerSecond?: number;
}
