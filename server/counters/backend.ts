import type { StreamInfo } from '../../shared/api/metrics.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Catalogue } from '../../shared/counters/catalogue.ts';
import type { Device } from '../../shared/model/device.ts';
import type { Missing } from '../../shared/model/reading.ts';
import type { App, Service } from '../app/app.ts';
import { drivers, type Driver } from '../devices/driver.ts';

export type Listing = Pick<Catalogue, 'metrics' | 'groups'>;

export interface StreamRequest {
  device: Device;
  /** Null on an undivided device. A card's tiles are started one by one. */
  tile: number | null;
  /** The name of a `time` group. */
  group: string;
  periodNs: number;
  /** Says that the stream broke, and with `undefined` that it runs again. */
  onProblem: (problem: Missing | undefined) => void;
  /** Says that single reports were lost without a gap, their counts being in the next row. */
  onMerged: (reports: number) => void;
}

export interface RunningStream {
  /** As granted. */
  periodNs: number;
  alignment: StreamInfo['alignment'];
  /** Resolves when all that was sampled so far is in the feed. */
  flush(): Promise<void>;
  /** Flushes, and frees the hardware. */
  stop(): Promise<void>;
}

/**
 * A driver's counters. It writes each stream to the feed as a `counters` table named after the group, and
 * itself restores its streams, with a gap, when its process restarts.
 */
export interface CounterBackend {
  catalogue(device: Device, tile: number | null): Promise<Listing>;
  /** Where some of a card's tiles can be hidden from it. */
  visibleTiles?(device: Device): Promise<number[]>;
  start(request: StreamRequest): Promise<RunningStream>;
}

export interface CounterDriver extends Driver {
  counters?: Service<CounterBackend>;
}

export function backendOf(app: App, device: Device): CounterBackend {
  const backend = app
    .get<CounterDriver[]>(drivers)
    .find(({ kinds, counters }) => counters && kinds.includes(device.kind))?.counters;
  if (!backend) throw new ZescopeError('environment', `${device.name} has no counters.`);
  return app.get(backend);
}
