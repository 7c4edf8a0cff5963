import { atomics } from './atomics.ts';
import { bankConflicts } from './bank-conflicts.ts';
import { occupancy } from './occupancy.ts';
import { privateMemory } from './private-memory.ts';
import type { Rule } from './rule.ts';
import { smallLaunch } from './small-launch.ts';
import { spills } from './spills.ts';
import { stalls } from './stalls.ts';

/** Findings of equal gain keep this order. */
export const rules: Rule[] = [spills, privateMemory, atomics, bankConflicts, smallLaunch, occupancy, stalls];
