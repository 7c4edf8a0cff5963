// The side of tracing that owns the GPU: it puts a program's launches in the feed.
import { TRACE_GROUP, type LaunchBatch, type MemoryRows, type TracePause } from '../../shared/api/tracing.ts';
import { tableId, type Table } from '../../shared/model/series.ts';
import type { Gap } from '../../shared/model/sink.ts';
import { ALLOCATED, MEMORY_OF } from '../../shared/recordings/memory.ts';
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

const after = (baseNs: bigint, ns: number): bigint => baseNs + BigInt(Math.round(ns));

function gapOf(baseNs: bigint, { startNs, endNs, message }: TracePause): Gap {
  const time = { startNs: after(baseNs, startNs), endNs: after(baseNs, endNs) };
  return { device: null, tile: null, group: TRACE_GROUP, kind: null, ...time, reason: 'paused', message };
}

function memoryTable({ process, edgesNs, bytes, ...place }: MemoryRows): Table {
  const description = 'What the process has allocated on the device, shared memory included';
  const column = { name: ALLOCATED, unit: 'bytes', type: 'f64', aggregation: 'mean', description } as const;
  return { ...place, group: MEMORY_OF + process, kind: 'telemetry', periodNs: null, columns: [column] };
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

  /** A device's name in the list of devices may say more than its driver's. */
  function named<Item extends { device: string; deviceName?: string }>(item: Item): Item {
    return { ...item, deviceName: deviceNames.get(item.device) ?? item.deviceName };
  }

  const declared = new Set<string>();
  function addMemory(baseNs: bigint, rows: MemoryRows): void {
    const table = memoryTable(named(rows));
    if (!declared.has(tableId(table))) sink.declare(table);
    declared.add(tableId(table));
    const endNs = rows.edgesNs.slice(1);
    const durationNs = endNs.map((ns, row) => ns - rows.edgesNs[row]);
    sink.append({ table: tableId(table), baseNs, endNs, durationNs, columns: [rows.bytes] });
  }

  function add({ baseNs, spans, counted, memory, pauses }: LaunchBatch): void {
    for (const pause of pauses) sink.gap(gapOf(baseNs, pause));
    for (const batch of spans) sink.spans({ ...batch, types: batch.types.map(named) });
    for (const rows of memory) addMemory(baseNs, rows);
    let newestNs = spans.length === 0 ? nowNs() : 0n;
    for (const { device, tile, values, ...time } of counted) {
      const [startNs, endNs] = [after(baseNs, time.startNs), after(baseNs, time.endNs)];
      byPlace.get(`${device}/${tile}`)?.add({ startNs, endNs, values });
      if (endNs > newestNs) newestNs = endNs;
    }
    for (const table of byPlace.values()) table.release(newestNs);
  }
  return {
    tables: new Map(tables.map((table) => [tableId(table), table.columns.map(({ name }) => name)])),
    add,
    close,
  };
}
