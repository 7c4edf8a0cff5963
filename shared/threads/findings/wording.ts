import { formatCount, formatPercent } from '../../base/units.ts';

export const percent = (fraction: number): string => formatPercent(Math.round(fraction * 100) / 100);

/** The first few ids, and how many more there are. */
export function someOf(ids: number[], shown = 6): string {
  const rest = ids.length - shown;
  return ids.slice(0, shown).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}
