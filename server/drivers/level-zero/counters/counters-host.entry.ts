// The process that holds Level Zero's counters.
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../../../shared/base/errors.ts';
import type { TileRule } from '../../../../shared/counters/tiles.ts';
import { loadAddon } from '../../../system/addons.ts';
import { MAILBOX_FD } from '../../../system/process/calls.ts';
import { isEmpty, post } from '../../../system/process/mailbox.ts';
import { Parent } from '../../../system/process/parent.ts';
import type { Delivery, HostEvent, MetricsAddon, Taken } from './addon.ts';
import { Outbox } from './outbox.ts';

const STUCK_AFTER_NS = 10e9;
const LONGEST_EXIT_WAIT_NS = 1e9;
/** Only a new process finds a device again, but a restart costs the other devices a gap, so it is tried seldom. */
const RETRY_ABSENT_AFTER_S = 30;
/** Each card has a thread that reads it, and the others finish about this long after the first. */
const OTHER_CARDS_MS = 4;
/** What is taken is copied, so a backlog is taken bit by bit. */
const VALUES_PER_TAKE = 2 ** 20;

interface Stream {
  device: string;
  tile: number;
  group: string;
}

const parent = new Parent<HostEvent>();
const outbox = new Outbox<Taken>({
  bytesOf: ({ rows }) => rows?.bytes.length ?? 0,
  isFree: () => isEmpty(MAILBOX_FD),
  post: postDeliveries,
});
/** The device of each. */
const openStreams = new Map<string, string>();
const absentDevices = new Set<string>();
let loaded: MetricsAddon | undefined;
let lostWhileReading: string | undefined;
let forwarded = Promise.resolve();
let forwardingIsDue = false;

function addon(): MetricsAddon {
  if (!loaded) (loaded = loadAddon<MetricsAddon>('metrics')).onRead(forwardWhenKeepingUp);
  return loaded;
}

const keyOf = ({ device, tile, group }: Stream | Delivery): string => `${device}/${tile}/${group}`;

function postDeliveries(taken: Taken[]): void {
  const parts = taken.flatMap(({ rows }) => (rows ? [rows.bytes] : []));
  post(MAILBOX_FD, parts);
  for (const { buffer } of parts) addon().free(buffer);
  const deliveries = taken.map(({ rows, ...delivery }) => ({
    ...delivery,
    rows: rows && { baseNs: rows.baseNs, length: rows.length, types: rows.types },
  }));
  parent.emit({ deliveries });
}

function forward(enoughValues?: number): Promise<void> {
  const deliveries = addon().take(enoughValues);
  for (const delivery of deliveries) {
    if (delivery.failure) openStreams.delete(keyOf(delivery));
    if (delivery.deviceLost) lostWhileReading = delivery.failure;
  }
  return outbox.send(deliveries).catch(giveUp);
}

/** Rows are lost, and the mailbox may never be free again. A restart marks the gap, and brings a fresh one. */
function giveUp(error: unknown): never {
  console.error(error);
  process.exit(1);
}

/** While the server is behind, rows wait in the addon's bounded queue. */
function forwardWhenKeepingUp(): void {
  if (forwardingIsDue) return;
  forwardingIsDue = true;
  forwarded = forwarded.then(async () => {
    if (new Set(openStreams.values()).size > 1) await sleep(OTHER_CARDS_MS);
    forwardingIsDue = false;
    return forward(VALUES_PER_TAKE);
  });
}

const methods = {
  ping(): void {
    if (lostWhileReading) throw new Error(lostWhileReading);
    if ((loaded?.busyForNs() ?? 0) > STUCK_AFTER_NS) throw new Error('a read of the counters is stuck in the driver');
    if (absentDevices.size > 0 && (openStreams.size === 0 || process.uptime() > RETRY_ABSENT_AFTER_S)) {
      throw new Error('a device is lost');
    }
  },
  cards: () => addon().cards(),
  missingLibraries: (names: string[]) => names.filter((name) => !addon().hasLibrary(name)),
  catalogue: ({ device, tile }: Omit<Stream, 'group'>) => addon().catalogue(device, tile),

  open(stream: Stream & { periodNs: number; rules: TileRule[] }) {
    const { device, tile, group, periodNs, rules } = stream;
    try {
      const grant = addon().open(device, tile, group, periodNs, rules);
      parent.emit({ device, tile, group, grant });
      absentDevices.delete(device);
      openStreams.set(keyOf(stream), device);
      return grant;
    } catch (error) {
      if (['ZE_RESULT_ERROR_DEVICE_LOST', 'ZE_RESULT_ERROR_UNINITIALIZED'].includes(errorCode(error)))
        absentDevices.add(device);
      throw error;
    }
  },
  close(stream: Stream): Promise<void> {
    addon().close(stream.device, stream.tile, stream.group);
    openStreams.delete(keyOf(stream));
    return forward();
  },
  flush(device: string): Promise<void> {
    addon().flush(device);
    return forward();
  },
};

export type CountersHostMethods = typeof methods;

// A thread that is stuck in the driver cannot be joined, and would keep an orphan alive.
parent.serve(methods, () => {
  if ((loaded?.busyForNs() ?? 0) > LONGEST_EXIT_WAIT_NS) process.kill(process.pid, 'SIGKILL');
  loaded?.shutDown();
});
