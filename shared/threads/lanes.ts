import { partition, sortedBy, type Partition } from './order.ts';
import type { Timing } from './timing.ts';

/** The valid records in rows, in order of slice, core and slot. Records that overlap in one place get a row each. */
export interface Lanes extends Partition {
  count: number;
  /** Each valid record's lane. */
  laneOf: Uint32Array;
}

export function lanesOf(timing: Timing): Lanes {
  const { byStart } = timing;
  const { placeOf, places } = numberPlaces(timing);
  const { levelOf, depths } = stack(timing, placeOf, places);

  const firstLane = new Uint32Array(places + 1);
  for (let place = 0; place < places; place++) firstLane[place + 1] = firstLane[place] + depths[place];
  const laneOf = new Uint32Array(placeOf.length);
  for (const i of byStart) laneOf[i] = firstLane[placeOf[i]] + levelOf[i];
  return { ...partition(byStart, laneOf), count: firstLane[places], laneOf };
}

function numberPlaces({ table, valid }: Timing): { placeOf: Uint32Array; places: number } {
  const columns = [table.slot, table.core, table.slice].filter((column) => column !== undefined);
  const ordered = columns.reduce(sortedBy, valid);
  const placeOf = new Uint32Array(table.start.length);
  const differ = (a: number, b: number): boolean => columns.some((column) => column[a] !== column[b]);
  let places = 0;
  for (let k = 0; k < ordered.length; k++) {
    if (k === 0 || differ(ordered[k - 1], ordered[k])) places++;
    placeOf[ordered[k]] = places - 1;
  }
  return { placeOf, places };
}

/** Sweeps through time, giving each record a level of its place that is free, or else a new one. */
function stack(timing: Timing, placeOf: Uint32Array, places: number): { levelOf: Uint32Array; depths: Uint32Array } {
  const { start, end, valid, byStart } = timing;

  const byEnd = sortedBy(valid, end);
  const levelOf = new Uint32Array(start.length);
  const depths = new Uint32Array(places);
  const free = Array.from({ length: places }, (): number[] => []);
  let ended = 0;
  for (const i of byStart) {
    for (; ended < byEnd.length && end[byEnd[ended]] <= start[i]; ended++) {
      free[placeOf[byEnd[ended]]].push(levelOf[byEnd[ended]]);
    }
    levelOf[i] = free[placeOf[i]].pop() ?? depths[placeOf[i]]++;
  }
  return { levelOf, depths };
}
