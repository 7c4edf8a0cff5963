import * as z from 'zod';
import type { Device } from '../model/device.ts';
import type { Missing } from '../model/reading.ts';
import type { Topic } from '../protocol/topic.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';

export interface DeviceList {
  /** The CPU comes last. */
  devices: Device[];
  /** Why a way of reaching devices found none. */
  problems: ({ source: string } & Missing)[];
}

/** The list again, once a GPU has come after the server's start. */
export const devicesTopic: Topic<DeviceList | null> = { name: 'devices', initial: null };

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
  /** 0 for a holder, then 1, 2, … for those who wait. Counters can have several holders. */
  position: number;
}

export const leasesTopic: Topic<LeaseInfo[]> = { name: 'leases', initial: [] };

export const listLeases = endpoint<{ leases: LeaseInfo[] }>()({
  method: 'GET',
  path: '/leases',
  role: 'viewer',
  summary: 'List who holds each device’s counters, frequency and kernel queue, and who waits.',
  input: noInput,
});

export const endLease = endpoint<LeaseInfo>()({
  method: 'DELETE',
  path: '/leases/:id',
  role: 'runner',
  summary: 'End a lease, or a request that waits for one: the caller’s own, or as an admin anyone’s.',
  input: z.object({ id: z.string().max(64) }),
});
