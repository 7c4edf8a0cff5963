import type { RegionColumns } from './table.ts';
import type { Timing } from './timing.ts';

/** What a region cost some threads. */
export interface RegionCost extends Pick<RegionColumns, 'name' | 'parent' | 'firstLine' | 'lastLine'> {
  /** 0 for a region that no other holds. */
  depth: number;
  entries: number;
  cycles: number;
  /** Without the regions inside it. */
  selfCycles: number;
  /** Of all the cycles of those threads, from 0 to 1. */
  share: number;
}

function regionDepths(regions: RegionColumns[]): number[] {
  return regions.map((region) => {
    let depth = 0;
    // The limit ends a cycle of parents in a damaged file.
    for (let up = region.parent; up !== null && depth < regions.length; up = regions[up]?.parent ?? null) depth++;
    return depth;
  });
}

export function regionCosts({ table: { regions = [] }, cycles }: Timing, records: Uint32Array): RegionCost[] {
  if (regions.length === 0) return [];
  const sum = (column: Uint32Array | Float64Array): number => {
    let total = 0;
    for (let k = 0; k < records.length; k++) total += column[records[k]];
    return total;
  };
  const whole = sum(cycles);
  const totals = regions.map((region) => sum(region.cycles));
  const depths = regionDepths(regions);
  return regions.map(({ name, parent, firstLine, lastLine, count }, index) => {
    const inside = totals.reduce((total, child, other) => total + (regions[other].parent === index ? child : 0), 0);
    return {
      name,
      parent,
      firstLine,
      lastLine,
      depth: depths[index],
      entries: sum(count),
      cycles: totals[index],
      selfCycles: Math.max(0, totals[index] - inside),
      share: whole > 0 ? totals[index] / whole : 0,
    };
  });
}
