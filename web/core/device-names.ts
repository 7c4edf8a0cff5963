// Devices are named with the index that `--device` takes, which also tells cards of one model apart.
import { devices } from './state.ts';

const indexOf = (uuid: string): number | undefined => devices().find((device) => device.uuid === uuid)?.index;

export const tileSuffix = (tile?: number | null): string => (typeof tile === 'number' ? `, tile ${tile}` : '');

export function deviceTitle({ uuid, name }: { uuid: string; name: string }): string {
  const index = indexOf(uuid);
  return index === undefined ? name : `${index}: ${name}`;
}

/** For where there is little room. A device that has gone keeps its name, or its UUID. */
export function locationLabel(location: { device: string; deviceName?: string; tile?: number | null }): string {
  const index = indexOf(location.device);
  return (index === undefined ? (location.deviceName ?? location.device) : `GPU ${index}`) + tileSuffix(location.tile);
}
