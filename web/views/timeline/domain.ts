import { nice } from 'd3-array';
import { unitSymbol } from '../../../shared/base/units.ts';
import type { Plot } from './plot.ts';

/** What a track's height covers: zero and what is in view, just what is in view, or the whole timeline. */
export const scales = ['zero', 'fit', 'whole'] as const;
export type Scale = (typeof scales)[number];

export interface Domain {
  low: number;
  high: number;
}

/** Counters and timers that are read one after the other can put a full load a little above 100. */
const FULL_PERCENT = 102;

/** Undefined where there are no points. */
export function extremesOf(plots: Plot[]): Domain | undefined {
  let low = Infinity;
  let high = -Infinity;
  for (const { points } of plots) {
    const { low: lows, high: highs, length } = points;
    for (let index = 0; index < length; index++) {
      if (lows[index] < low) low = lows[index];
      if (highs[index] > high) high = highs[index];
    }
  }
  return low <= high ? { low, high } : undefined;
}

/** A domain with round ends that takes in the extremes. */
export function roundDomain({ low, high }: Domain, unit: string, scale: Scale): Domain {
  const symbol = unitSymbol(unit);
  if (scale !== 'fit') {
    // Zero means nothing for a temperature, and a degree either way should not fill the track.
    if (symbol === '°C') return { low: 10 * Math.ceil(low / 10 - 1), high: 10 * Math.floor(high / 10 + 1) };
    if (symbol === '%' && low >= 0 && high <= FULL_PERCENT) return { low: 0, high: high > 10 ? 100 : 10 };
    [low, high] = [Math.min(0, low), Math.max(0, high)];
  }
  if (low === high) [low, high] = low === 0 ? [0, 1] : [low - Math.abs(low) / 100, high + Math.abs(high) / 100];
  const step = symbol === 'B' ? 1024 ** Math.floor(Math.log2(Math.max(1, -low, high)) / 10) : 1;
  const [start, end] = nice(low / step, high / step, 4);
  return { low: start * step, high: end * step };
}
