import { greatest } from 'd3-array';
import type { KernelFigures } from './evidence.ts';
import { levelTitles } from './text.ts';

/** A precision with less of the FLOPs than this gets no roof. */
const MIN_SHARE = 0.01;

export interface Roofline {
  /** Of the precision with the most FLOPs. */
  flopsPerSecond: number;
  roofs: { precision: string; perSecond: number }[];
  levels: { title: string; flopsPerByte: number; ceilingPerSecond?: number }[];
}

/** Undefined without FLOPs or bytes. */
export function rooflineOf({ flops = [], units = [] }: KernelFigures): Roofline | undefined {
  const flopsPerSecond = greatest(flops, ({ perSecond }) => perSecond)?.perSecond;
  if (!flopsPerSecond) return undefined;
  const titles = new Map(Object.entries(levelTitles));
  const levels = units.flatMap(({ id, name, perSecond, rateUnit, ceilingPerSecond }) =>
    rateUnit === 'B/s' && perSecond
      ? { title: titles.get(id) ?? name, flopsPerByte: flopsPerSecond / perSecond, ceilingPerSecond }
      : [],
  );
  const roofs = flops.flatMap(({ precision, perSecond, ceilingPerSecond }) =>
    ceilingPerSecond && perSecond >= flopsPerSecond * MIN_SHARE ? { precision, perSecond: ceilingPerSecond } : [],
  );
  return levels.length > 0 ? { flopsPerSecond, roofs, levels } : undefined;
}
