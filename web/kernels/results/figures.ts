import { formatPercent } from '../../../shared/units.ts';

export const signedPercent = (fraction: number): string =>
  `${fraction > 0 ? '+' : ''}${formatPercent(Math.round(fraction * 1000) / 1000)}`;
