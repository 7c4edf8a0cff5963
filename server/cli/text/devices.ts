import type { Device } from '../../../shared/model/device.ts';

/** With the index that `--device` takes, which also tells cards of one model apart. */
export const deviceTitle = ({ index, name }: Device): string => `Device ${index}: ${name}`;

/** A card that came after the devices were listed has no index. */
export function titleAmong(devices: Device[], uuid: string, name: string): string {
  const device = devices.find((listed) => listed.uuid === uuid);
  return device ? deviceTitle(device) : name;
}
