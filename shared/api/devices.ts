import type { Device } from '../model/device.ts';
import type { Missing } from '../model/reading.ts';
import type { Topic } from '../protocol/topic.ts';
import { endpoint, noInput } from './endpoint.ts';

export interface DeviceList {
  /** The CPU comes last. */
  devices: Device[];
  /** Why a way of reaching devices found none. */
  problems: ({ source: string } & Missing)[];
}

export const listDevices = endpoint<DeviceList>()({
  method: 'GET',
  path: '/devices',
  role: 'viewer',
  summary: 'List the devices.',
  input: noInput,
});

export type Resource = 'counters' | 'frequency' | 'kernels';

export interface LeaseInfo {
  id: string;
  device: string;
  resource: Resource;
  owner: string;
  purpose: string;
  /** 0 for the holder, then 1, 2, … for those who wait. */
  position: number;
}

export const leasesTopic: Topic<LeaseInfo[]> = { name: 'leases', initial: [] };
