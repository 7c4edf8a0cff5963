// What native/mix/addon.cc takes and gives.
import type { MixAccess } from '../../../shared/kernels/mix/access.ts';
import type { Program } from './machine/encode.ts';
import type { Site } from './machine/graph.ts';
import type { MemoryObject } from './machine/objects.ts';

export interface Execution extends Program {
  /** The kernel changes their bytes in place. */
  objects: MemoryObject[];
  sites: Site[];
  /** Along three axes. */
  groups: number[];
  groupItems: number;
  width: number;
  banks: number;
  /** In operations of single work-items. */
  budget: number;
}

/** In the order of native/mix/tally.h. */
export const BLOCK_COUNTS = ['runs', 'lanes', 'diverged', 'idleLanes'] as const;
export const ACCESS_COUNTS = [
  'issues',
  'lanes',
  'bytes',
  'cacheLines',
  'cacheLinesNeeded',
  'sectors',
  'uncoalesced',
  'bankConflicts',
  'queued',
] as const;

/** What one site did in one space. */
export interface SiteTally {
  site: number;
  space: MixAccess['space'];
  /** The first that it touched. */
  object: number;
  counts: Float64Array;
  strides: { bytes: number | null; issues: number }[];
  addresses: number;
  hottestShare: number;
}

export interface Fault {
  kind: 'out-of-bounds' | 'misaligned' | 'read-write' | 'write-write' | 'barrier' | 'unreachable';
  /** A site, or for the last two kinds a block. The second is the earlier site of a race. */
  places: [number, number];
  /** Linear ids: the group's, then the local one. */
  item: [number, number];
  otherItem: [number, number];
  object: number;
  offset: number;
  bytes: number;
  groups: number[];
}

/** The counts are scaled up to the whole launch. */
export interface Tallies {
  blocks: Float64Array;
  accesses: SiteTally[];
  faults: Fault[];
  groupsExecuted: number;
  groupsRaceChecked: number;
}

export interface MixAddon {
  /** The kernel waits for `fill` before it touches a page of a lazy buffer that is not yet filled. */
  execute(
    execution: Execution,
    onProgress: (fraction: number) => void,
    fill: (object: number, page: number) => void,
  ): Promise<Tallies>;
}
