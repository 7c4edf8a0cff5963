import { partition, type Partition } from './order.ts';
import type { Timing } from './timing.ts';

/** The valid records in rows, in order of slice, core and slot. Records that overlap in one location get a row each. */
export interface Lanes extends Partition {
  count: number;
  /** Each valid record's lane. */
  laneOf: Uint32Array;
}

interface Locations {
  count: number;
  locationOf: Uint32Array;
}

const NONE = -1;

export function lanesOf(timing: Timing): Lanes {
  const { valid, byStart } = timing;
  const locations = numberLocations(timing);
  const { levelOf, depths } = stack(timing, locations);

  const firstLane = new Uint32Array(locations.count + 1);
  for (let location = 0; location < locations.count; location++)
    firstLane[location + 1] = firstLane[location] + depths[location];
  const laneOf = new Uint32Array(levelOf.length);
  for (let k = 0; k < valid.length; k++)
    laneOf[valid[k]] = firstLane[locations.locationOf[valid[k]]] + levelOf[valid[k]];
  return { ...partition(byStart, laneOf), count: firstLane[locations.count], laneOf };
}

function numberLocations({ table, valid }: Timing): Locations {
  const columns = [table.slot, table.core, table.slice].filter((column) => column !== undefined);
  const ordered = columns.reduce((records, column) => partition(records, column).items, valid);
  const beginsLocation = new Uint8Array(ordered.length);
  for (const column of columns) {
    for (let k = 1; k < ordered.length; k++) if (column[ordered[k]] !== column[ordered[k - 1]]) beginsLocation[k] = 1;
  }
  const locationOf = new Uint32Array(table.start.length);
  let location = 0;
  for (let k = 0; k < ordered.length; k++) locationOf[ordered[k]] = location += beginsLocation[k];
  return { count: location + 1, locationOf };
}

/** Sweeps through time, giving each record a level of its location that is free, or else a new one. */
function stack(timing: Timing, { count, locationOf }: Locations): { levelOf: Uint32Array; depths: Uint32Array } {
  const { start, end, byStart, byEnd } = timing;
  const levelOf = new Uint32Array(start.length);
  const depths = new Uint32Array(count);
  // Each location has a linked list of the records that have ended there, and whose levels are still free.
  const lastFreed = new Int32Array(count).fill(NONE);
  const freedBefore = new Int32Array(start.length);
  for (let started = 0, ended = 0; started < byStart.length; started++) {
    const i = byStart[started];
    while (end[byEnd[ended]] <= start[i]) {
      const done = byEnd[ended++];
      freedBefore[done] = lastFreed[locationOf[done]];
      lastFreed[locationOf[done]] = done;
    }
    const freed = lastFreed[locationOf[i]];
    levelOf[i] = freed === NONE ? depths[locationOf[i]]++ : levelOf[freed];
    if (freed !== NONE) lastFreed[locationOf[i]] = freedBefore[freed];
  }
  return { levelOf, depths };
}
