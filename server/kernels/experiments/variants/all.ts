import { atomics } from './atomics.ts';
import { banks } from './banks.ts';
import { contiguous } from './contiguous.ts';
import { fastMath, moreRegisters, padding, singlePrecision, swappedAxes } from './edits.ts';
import { lessLocalMemory } from './local-memory.ts';
import { folded, inRegisters } from './registers.ts';
import { localSizes, moreWorkItems } from './sizes.ts';
import { split } from './split.ts';
import { splitStragglers } from './stragglers.ts';
import { together } from './together.ts';
import type { Design } from './variant.ts';

export const designs: Design[] = [
  contiguous,
  swappedAxes,
  banks,
  padding,
  atomics,
  together,
  inRegisters,
  folded,
  moreRegisters,
  lessLocalMemory,
  split,
  splitStragglers,
  moreWorkItems,
  singlePrecision,
  fastMath,
  localSizes,
];
