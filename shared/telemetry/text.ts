import type { FrequencyHold, FrequencyRange } from './frequency.ts';
import { formatCount, formatNumber, formatValue } from '../base/units.ts';
import { quantities, type Quantity } from './quantities.ts';
import type { Identity, KernelSource } from './state.ts';
import { flagNames } from './throttle.ts';

export const identityLabels: Record<keyof Identity, string> = {
  vendor: 'Vendor',
  brand: 'Brand',
  model: 'Model',
  serialNumber: 'Serial number',
  boardNumber: 'Board number',
  driver: 'Driver',
  pciAddress: 'PCI address',
  pciLink: 'Fastest link',
  topology: 'Topology',
};

export const sourceDescriptions: Record<KernelSource, string> = {
  hwmon: "Read from the kernel's hwmon.",
  sysfs: "Read from the kernel's sysfs.",
  fdinfo: "Added up from the kernel's DRM fdinfo for each process that zescope may inspect.",
};

export function formatQuantity(quantity: Quantity, value: number): string {
  const { unit, series } = quantities[quantity];
  if (series === 'flags') return flagNames(value).join(', ') || 'none';
  // Clocks are compared and typed in as MHz, so they never turn into GHz.
  if (unit === 'MHz') return `${Math.round(value)} MHz`;
  if (unit === '%') return `${formatNumber(Math.round(value * 10) / 10)} %`;
  return unit ? formatValue(value, unit, 3) : formatCount(value);
}

export function formatRange({ minMHz, maxMHz }: FrequencyRange): string {
  return minMHz === maxMHz ? `${Math.round(maxMHz)} MHz` : `${Math.round(minMHz)}–${Math.round(maxMHz)} MHz`;
}

/** Such as "43 steps from 300 to 2400 MHz". */
export function formatClocks(clocks: number[]): string {
  if (clocks.length === 1) return `${Math.round(clocks[0])} MHz`;
  return `${clocks.length} steps from ${Math.round(Math.min(...clocks))} to ${Math.round(Math.max(...clocks))} MHz`;
}

/** A sentence for each tile that is held, or one where they all agree. */
export function describeHold({ owner, purpose, tiles, originals }: FrequencyHold): string {
  const describe = (subject: string, ranges: FrequencyRange[], untilMs?: number): string => {
    const until = untilMs === undefined ? `for ${purpose}` : `until ${new Date(untilMs).toLocaleString()}`;
    return `${subject} by ${owner} ${until}. It then goes back to ${[...new Set(ranges.map(formatRange))].join(' and ')}.`;
  };
  const isWholeCard = tiles.length === originals.length && tiles.every(({ untilMs }) => untilMs === tiles[0].untilMs);
  if (tiles.length === 0 || isWholeCard) return describe('Set', originals, tiles.at(0)?.untilMs);
  const originalOf = (tile: number | null): FrequencyRange[] => originals.filter((range) => range.tile === tile);
  return tiles.map(({ tile, untilMs }) => describe(`Tile ${tile} is set`, originalOf(tile), untilMs)).join(' ');
}

export function locationName(tile: number | null): string {
  return tile === null ? 'Card' : `Tile ${tile}`;
}
