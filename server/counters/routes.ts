import {
  clearStalls,
  getCatalogue,
  getStalls,
  listStreams,
  planMetrics,
  startStreaming,
  stopStreaming,
} from '../../shared/api/metrics.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { STALL_SOURCE } from '../../shared/counters/catalogue.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { route, type Route } from '../app/route.ts';
import { catalogues } from './catalogues.ts';
import { OVERVIEW } from './claim.ts';
import { counters } from './counters.ts';
import { eventSets } from './event-sets/event-sets.ts';
import { eventSetRoutes } from './event-sets/routes.ts';
import { permissionProblem } from '../devices/counter-permission.ts';
import { stalls } from './stalls.ts';

export const counterRoutes: Route[] = [
  route(getCatalogue, async ({ device, tile }, { app }) =>
    app.get(catalogues).of(await app.get(deviceRegistry).find(device, 'counters'), tile),
  ),
  route(planMetrics, (request, { app }) => app.get(catalogues).plan(request)),
  route(listStreams, (_, { app }) => ({ streams: app.get(counters).streams(), stops: app.get(counters).stops() })),

  route(startStreaming, async ({ yields, queue, ...selection }, { app, user }) => {
    const service = app.get(counters);
    const request = { ...selection, kind: 'live', owner: user.name, purpose: 'the live view' } as const;
    let queued = false;
    if (yields) await service.subscribe({ ...selection, ...OVERVIEW, whileWatched: true });
    else if (queue) queued = await service.subscribeOrQueue(request);
    else await service.subscribe(request);
    return { streams: service.streams(), queued };
  }),
  route(stopStreaming, async ({ device, everyone }, { app, user }) => {
    if (everyone && user.role !== 'admin') throw new ZescopeError('denied', 'Only an admin can end others’ streams.');
    const service = app.get(counters);
    const devices = await app.get(catalogues).devices(device);
    await (everyone ? service.release(devices, user.name) : service.end(devices, user.name));
    return { streams: service.streams() };
  }),

  route(getStalls, async ({ device: name, tile, limit, eventSet }, { app, user }) => {
    const device = await app.get(deviceRegistry).find(name, 'counters');
    const { groups } = await app.get(catalogues).of(device, tile);
    if (!groups.some(({ source }) => source === STALL_SOURCE)) {
      // The driver lists the group only if it may open it.
      const fix = device.kind === 'level-zero' ? permissionProblem()?.fix : undefined;
      throw new ZescopeError('environment', `${device.name} does not offer EU stall sampling.`, { fix });
    }
    const samples = eventSet ? await app.get(eventSets).use(eventSet, user, (set) => set.stalls()) : app.get(stalls);
    return samples.table(device, tile ?? null, limit);
  }),
  route(clearStalls, async ({ device }, { app }) => {
    for (const each of await app.get(catalogues).devices(device)) app.get(stalls).clear(each);
    return {};
  }),

  ...eventSetRoutes,
];
