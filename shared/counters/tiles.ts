import type { Column } from '../model/series.ts';

/** How a metric's values on a card's tiles give the card's. */
export type TileRule = 'add-counts' | 'add-rates' | 'average' | 'any-bit' | 'first-tile';

/** Work adds up and levels average. The same time passes on every tile, so GpuTime is counted once. */
export function tileRuleOf({ name, unit, aggregation }: Column): TileRule {
  if (aggregation === 'none' || name === 'GpuTime') return 'first-tile';
  if (aggregation === 'or') return 'any-bit';
  if (aggregation === 'sum') return 'add-counts';
  return unit.endsWith('/s') ? 'add-rates' : 'average';
}
