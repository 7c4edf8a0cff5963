import { NO_VALUE } from '../base/units.ts';
import type { Column } from './series.ts';

/** The names of the bits that are set. */
export function flagsText({ flags }: Pick<Column, 'flags'>, bits: number | null): string {
  if (bits === null) return NO_VALUE;
  if (bits === 0) return 'none';
  return flags?.filter((_, bit) => Math.floor(bits / 2 ** bit) % 2 === 1).join(', ') || 'set';
}
