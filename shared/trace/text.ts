// An explanation's words, as the page and the commands both write them.
import { formatNumber, formatPercent } from '../base/units.ts';
import { LEAST_SHARE, type Gpu, type ProgramFinding } from './explanation.ts';

/** The parts of a GPU's time, by their titles. */
export const TIME_PARTS = {
  Compute: 'computeNs',
  'Copy only': 'copyOnlyNs',
  Communication: 'communicationNs',
  Idle: 'idleNs',
} as const;

export const NOTHING_TO_FIX = `Nothing to fix outside the kernels: waiting for the host, launches, synchronization, copies, communication, compiling and throttling each take under ${formatPercent(LEAST_SHARE)} of the GPU’s time.`;

/** A UUID says nothing to a reader, so it is shown only where there is no name. */
export function gpuLabel({ device, deviceName, tile, rank }: Gpu): string {
  const isNumbered = /^[A-Z]+ \d+$/.test(device) && device !== deviceName;
  return [
    rank !== null && `Rank ${rank}`,
    isNumbered ? `${device} (${deviceName})` : deviceName,
    tile !== null && `tile ${tile}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const gainText = ({ speedup }: Pick<ProgramFinding, 'speedup'>): string =>
  speedup === null ? 'gain unknown' : `up to ${formatNumber(speedup, speedup < 2 ? 3 : 2)}× as fast`;
