import { group as groupBy } from 'd3-array';
import { ALL_DEVICES } from '../../shared/api/metrics.ts';
import { PER_KERNEL, type KernelQuery, type TracePlan } from '../../shared/api/tracing.ts';
import { ZescopeError, messageWithFix } from '../../shared/base/errors.ts';
import { columnOf, findGroup, metricsOf } from '../../shared/counters/catalogue.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import type { Device } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import type { Column, Table } from '../../shared/model/series.ts';
import { listed } from '../../shared/base/words.ts';
import type { App } from '../app/app.ts';
import { bootId } from '../system/boot-id.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { onePass } from '../counters/admission.ts';
import { catalogues } from '../counters/catalogues.ts';
import { driverEnvironment } from '../devices/simulator/environment.ts';

export interface CountRequest {
  events?: string[];
  device?: string;
}

/** A query, and a table for each tile that is wanted of it. */
export interface PlannedQuery extends KernelQuery {
  tables: Table[];
}

async function queryOn(app: App, groups: PlannedGroup[]): Promise<PlannedQuery> {
  const device = await app.get(deviceRegistry).find(groups[0].device);
  const [group, ...others] = new Set(groups.map(({ name }) => name));
  if (others.length > 0) {
    throw new ZescopeError('input', `A kernel is counted with one group, not with ${listed([group, ...others])}.`, {
      fix: 'Run the program once for each group.',
    });
  }
  const catalogue = await app.get(catalogues).of(device);
  const columns = metricsOf(catalogue, findGroup(catalogue, group, 'event')!)
    .filter(({ name }) => groups.some(({ metrics }) => metrics.includes(name)))
    .map((metric): Column => ({ ...columnOf(metric), type: 'f64' }));
  const everyTile = device.tiles > 1 ? Array.from({ length: device.tiles }, (_, tile) => tile) : [null];
  const tables = everyTile
    .filter((tile) => tile === null || groups.some((asked) => asked.tile === null || asked.tile === tile))
    .map((tile): Table => {
      const place = { device: device.uuid, deviceName: device.name, tile, provenance: catalogue.provenance };
      return { ...place, group: group + PER_KERNEL, kind: 'counters', periodNs: null, columns };
    });
  return { device: device.uuid, group, metrics: columns.map(({ name }) => name), tables };
}

/** A program runs once, so its events must fit in one pass. */
export async function planQueries(
  app: App,
  { events = [], device = ALL_DEVICES }: CountRequest,
): Promise<PlannedQuery[]> {
  if (events.length === 0) return [];
  const [{ groups }] = onePass(events, await app.get(catalogues).scopeOf({ events, device }), 'event').passes;
  const byCard = groupBy(groups, (group) => group.device);
  return Promise.all([...byCard.values()].map((own) => queryOn(app, own)));
}

function otherIdsOf(devices: Device[]): Record<string, string> {
  const pairs = devices.flatMap(({ uuid, aliases = [], pciAddress, name }) =>
    [...aliases, pciAddress ?? name, name].map((id) => ({ id, uuid })),
  );
  const unique = [...groupBy(pairs, ({ id }) => id)].filter(([, all]) => all.every(({ uuid }) => uuid === all[0].uuid));
  return Object.fromEntries(unique.map(([id, [{ uuid }]]) => [id, uuid]));
}

export async function planProgram(app: App, request: CountRequest & { bootId: string }): Promise<TracePlan> {
  if (request.bootId !== bootId()) {
    throw new ZescopeError('input', 'The server is on another machine, so it cannot see the program’s GPU.', {
      fix: 'Run the program on the server’s machine, or record without --server and add the file to its library.',
    });
  }
  const { model, env } = await app.get(driverEnvironment);
  const queries = await planQueries(app, request);
  const { devices, problems } = await app.get(deviceRegistry).list();
  const problem = problems.find(({ source }) => source === 'Level Zero');
  const { device = ALL_DEVICES } = request;
  return {
    queries: queries.map(({ tables, ...query }) => query),
    knownDevices: devices.map(({ uuid }) => uuid),
    otherIds: otherIdsOf(devices),
    onlyDevice: device === ALL_DEVICES ? undefined : findDevice(devices, device).uuid,
    driverProblem: problem && messageWithFix(problem),
    simulator: model
      ? { model, stateFile: env.ZESCOPE_SIMULATOR_STATE!, catalogueFile: env.ZESCOPE_SIMULATOR_CATALOGUE }
      : undefined,
  };
}
