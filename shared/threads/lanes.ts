import { partition, type Partition } from './order.ts';
import type { Timing } from './timing.ts';

/** The valid records in rows, in order of slice, core and slot. Records that overlap in one place get a row each. */
export interface Lanes extends Partition {
  count: number;
  /** Each valid record's lane. */
  laneOf: Uint32Array;
}

interface Places {
  count: number;
  placeOf: Uint32Array;
}

const NONE = -1;

export function lanesOf(timing: Timing): Lanes {
  const { valid, byStart } = timing;
  const places = numberPlaces(timing);
  const { levelOf, depths } = stack(timing, places);

  const firstLane = new Uint32Array(places.count + 1);
  for (let place = 0; place < places.count; place++) firstLane[place + 1] = firstLane[place] + depths[place];
  const laneOf = new Uint32Array(levelOf.length);
  for (let k = 0; k < valid.length; k++) laneOf[valid[k]] = firstLane[places.placeOf[valid[k]]] + levelOf[valid[k]];
  return { ...partition(byStart, laneOf), count: firstLane[places.count], laneOf };
}

function numberPlaces({ table, valid }: Timing): Places {
  const columns = [table.slot, table.core, table.slice].filter((column) => column !== undefined);
  const ordered = columns.reduce((records, column) => partition(records, column).items, valid);
  const beginsPlace = new Uint8Array(ordered.length);
  for (const column of columns) {
    for (let k = 1; k < ordered.length; k++) if (column[ordered[k]] !== column[ordered[k - 1]]) beginsPlace[k] = 1;
  }
  const placeOf = new Uint32Array(table.start.length);
  let place = 0;
  for (let k = 0; k < ordered.length; k++) placeOf[ordered[k]] = place += beginsPlace[k];
  return { count: place + 1, placeOf };
}

/** Sweeps through time, giving each record a level of its place that is free, or else a new one. */
function stack(timing: Timing, { count, placeOf }: Places): { levelOf: Uint32Array; depths: Uint32Array } {
  const { start, end, byStart, byEnd } = timing;
  const levelOf = new Uint32Array(start.length);
  const depths = new Uint32Array(count);
  // Each place has a linked list of the records that have ended there, and whose levels are still free.
  const lastFreed = new Int32Array(count).fill(NONE);
  const freedBefore = new Int32Array(start.length);
  for (let started = 0, ended = 0; started < byStart.length; started++) {
    const i = byStart[started];
    while (end[byEnd[ended]] <= start[i]) {
      const done = byEnd[ended++];
      freedBefore[done] = lastFreed[placeOf[done]];
      lastFreed[placeOf[done]] = done;
    }
    const freed = lastFreed[placeOf[i]];
    levelOf[i] = freed === NONE ? depths[placeOf[i]]++ : levelOf[freed];
    if (freed !== NONE) lastFreed[placeOf[i]] = freedBefore[freed];
  }
  return { levelOf, depths };
}
