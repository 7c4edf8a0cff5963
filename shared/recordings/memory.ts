// The device memory that a traced program had in use.
import type { DeviceLocation } from '../model/series.ts';

/** With the name of a process, the group of its table. */
export const MEMORY_OF = 'Memory of ';
export const ALLOCATED = 'allocated';

export interface MemoryPeak extends DeviceLocation {
  deviceName: string;
  /** Whose memory it is. */
  group: string;
  peakBytes: number;
}

/** Highest first. An imported PyTorch trace has `Memory of device 0 allocated`. */
export function memoryPeaks(
  series: (Omit<MemoryPeak, 'peakBytes'> & { name: string; max: number | bigint | null })[],
): MemoryPeak[] {
  return series
    .filter(({ name, group, max }) => name.endsWith(ALLOCATED) && group.startsWith(MEMORY_OF) && max !== null)
    .map(({ device, deviceName, tile, group, max }) => ({ device, deviceName, tile, group, peakBytes: Number(max) }))
    .sort((a, b) => b.peakBytes - a.peakBytes);
}
