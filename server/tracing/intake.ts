// The side of tracing that owns the GPU: it puts a program's launches in the feed.
import type { LaunchBatch, TracedLaunch, TracedQueue } from '../../shared/api/tracing.ts';
import { provenanceOf } from '../../shared/model/reading.ts';
import { tableId } from '../../shared/model/series.ts';
import type { Span } from '../../shared/model/sink.ts';
import type { App } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { counters } from '../counters/counters.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { feed } from '../live/feed.ts';
import { planQueries, type CountRequest } from './plan.ts';
import { QueryTable } from './query-table.ts';

export interface Intake {
  /** The tables of per-kernel counters, each with its metrics. */
  tables: Map<string, string[]>;
  add: (batch: LaunchBatch) => void;
  /** Passes on the last counters, and lets streams run again. */
  close: () => Promise<void>;
}

function detailsOf({ groupCount, groupSize, bytes, unaligned }: TracedLaunch, queue: TracedQueue): Span['details'] {
  const shape = (sizes?: number[]): string | undefined => sizes?.join(' × ');
  const details = {
    global: shape(groupCount && groupSize?.map((size, axis) => size * groupCount[axis])),
    local: shape(groupSize),
    bytes,
    queue: queue.number,
    pid: queue.pid,
    start: unaligned && 'estimated',
  };
  return Object.fromEntries(Object.entries(details).filter(([, value]) => value)) as Span['details'];
}

function spanOf(launch: TracedLaunch, name: string, queue: TracedQueue, deviceName?: string): Span {
  const { kind, startNs, durationNs } = launch;
  const { device, tile, program, pid, engine } = queue;
  return {
    ...{ kind, name, device, deviceName, tile, startNs, endNs: startNs + BigInt(durationNs) },
    lane: `${program} ${pid}, ${engine}`,
    provenance: provenanceOf(queue),
    details: detailsOf(launch, queue),
  };
}

/** Holds a card's counters lease, with its streamers closed, until the returned function is called. */
function takeCounters(app: App, device: string, owner: string): Promise<() => Promise<void>> {
  return new Promise((taken, failed) => {
    const hold = (): Promise<void> => new Promise((letGo) => taken(() => (letGo(), held)));
    const held: Promise<void> = app
      .get(counters)
      .whilePaused(device, { owner, purpose: 'a program’s per-kernel counters' }, hold, { wait: false });
    held.catch(failed);
  });
}

/** `events` are counted for each kernel. */
export async function openIntake(app: App, request: CountRequest & { owner: string }): Promise<Intake> {
  const { sink } = app.get(feed);
  const queries = await planQueries(app, request);
  const deviceNames = new Map((await app.get(deviceRegistry).list()).devices.map(({ uuid, name }) => [uuid, name]));
  const tables = queries.flatMap((query) => query.tables);
  const byPlace = new Map(tables.map((table) => [`${table.device}/${table.tile}`, new QueryTable(table, sink)]));
  const leases: (() => Promise<void>)[] = [];
  const close = async (): Promise<void> => {
    for (const table of byPlace.values()) table.release();
    await Promise.all(leases.splice(0).map((giveBack) => giveBack()));
  };
  try {
    for (const { device } of queries) leases.push(await takeCounters(app, device, request.owner));
  } catch (error) {
    await close();
    throw error;
  }

  function add({ names, queues, launches }: LaunchBatch): void {
    let newestNs = launches.length === 0 ? nowNs() : 0n;
    for (const launch of launches) {
      const queue = queues[launch.queue];
      const span = spanOf(launch, names[launch.name], queue, deviceNames.get(queue.device));
      sink.span(span);
      for (const { tile, values } of launch.counters ?? [])
        byPlace.get(`${span.device}/${tile}`)?.add({ startNs: span.startNs, endNs: span.endNs, values });
      if (span.endNs > newestNs) newestNs = span.endNs;
    }
    for (const table of byPlace.values()) table.release(newestNs);
  }
  return {
    tables: new Map(tables.map((table) => [tableId(table), table.columns.map(({ name }) => name)])),
    add,
    close,
  };
}
