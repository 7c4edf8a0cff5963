import type { Provenance } from '../model/reading.ts';
import type { DeviceLocation } from '../model/series.ts';
import type { Condition } from './rule.ts';

export interface Alert extends DeviceLocation {
  id: string;
  /** `condition` is in words, as it was then. The alerts of an earlier release lack it. */
  rule: { id: string; name: string; type: Condition['type']; condition?: string };
  deviceName: string;
  /** As it was then. It tells equal cards apart for a reader. */
  deviceIndex: number;
  provenance: Provenance;
  /**
   * A change is over as soon as it is noticed, so it is only ever `noticed`. One is `cancelled` when its rule no longer
   * watches it, and its condition may then still hold.
   */
  state: 'firing' | 'resolved' | 'cancelled' | 'noticed';
  message: string;
  /** The id of the series that raised it, and its value then. */
  series?: string;
  value?: number;
  /** ISO 8601. The start is when the condition began to hold. */
  startedAt: string;
  endedAt?: string;
  /** It ended while no server ran, so `endedAt` is only the latest that it can have been. */
  endedUnseen?: true;
  /** The id of the recording that the rule saved. */
  recording?: string;
  /** What went wrong in saving that recording or in calling the webhook. */
  problem?: string;
}

const PREFIXES: Partial<Record<Alert['state'], string>> = { resolved: 'ended: ', cancelled: 'no longer watched: ' };

/** One line for a log, a terminal or a chat. */
export function describeAlert({ deviceName, deviceIndex, tile, provenance, state, message }: Alert): string {
  const label = provenance === 'simulated' && !/simulated/i.test(deviceName) ? ' (simulated)' : '';
  const location = `${deviceName}${label}, device ${deviceIndex}${tile === null ? '' : `, tile ${tile}`}`;
  return `${location}: ${PREFIXES[state] ?? ''}${message}`;
}
