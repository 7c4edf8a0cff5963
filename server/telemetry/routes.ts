import { getFrequency, restoreFrequency, setFrequency } from '../../shared/api/frequency.ts';
import { MAX_EPISODES, getTelemetry, listEpisodes } from '../../shared/api/telemetry.ts';
import type { Device } from '../../shared/model/device.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { route, type Route } from '../app/route.ts';
import { liveTimeline } from '../live/live.ts';
import { frequencyControl } from './frequency/control.ts';
import { telemetry } from './telemetry.ts';

const DAY_NS = 86_400e9;

const find = (app: App, name: string): Promise<Device> => app.get(deviceRegistry).find(name, 'telemetry');

export const telemetryRoutes: Route[] = [
  route(getTelemetry, async ({ device }, { app }) => {
    const wanted = device === undefined ? undefined : await find(app, device);
    const cards = await app.get(telemetry).read();
    return { devices: cards.filter(({ uuid }) => !wanted || uuid === wanted.uuid) };
  }),
  route(listEpisodes, (_, { app }) => {
    const live = app.get(liveTimeline);
    const { endNs, wallOriginMs } = live.index();
    return { wallOriginMs, episodes: live.latestSpans('throttle', endNs - DAY_NS, MAX_EPISODES) };
  }),
  route(getFrequency, async ({ device }, { app }) => app.get(frequencyControl).state(await find(app, device))),
  route(setFrequency, async ({ device, ...request }, { app, user }) =>
    app.get(frequencyControl).set(await find(app, device), { ...request, owner: user.name }),
  ),
  route(restoreFrequency, async ({ device, tile }, { app }) =>
    app.get(frequencyControl).restore(await find(app, device), tile),
  ),
];
