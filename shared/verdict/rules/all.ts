import { atomics } from './atomics.ts';
import { bankConflicts } from './bank-conflicts.ts';
import { barriers } from './barriers.ts';
import { divergence } from './divergence.ts';
import { fp64 } from './fp64.ts';
import { occupancy } from './occupancy.ts';
import { privateMemory } from './private-memory.ts';
import { redundantLoads } from './redundant-loads.ts';
import type { Rule } from './rule.ts';
import { simdLanes } from './simd-lanes.ts';
import { slowMath } from './slow-math.ts';
import { smallGroups } from './small-groups.ts';
import { smallLaunch } from './small-launch.ts';
import { spills } from './spills.ts';
import { stalls } from './stalls.ts';
import { uncoalesced } from './uncoalesced.ts';

/** Findings of equal gain keep this order. */
export const rules: Rule[] = [
  spills,
  privateMemory,
  atomics,
  bankConflicts,
  simdLanes,
  uncoalesced,
  divergence,
  fp64,
  slowMath,
  redundantLoads,
  barriers,
  smallLaunch,
  smallGroups,
  occupancy,
  stalls,
];
