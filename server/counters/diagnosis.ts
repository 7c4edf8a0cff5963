import { DEFAULT_PERIOD_NS } from '../../shared/api/metrics.ts';
import { lookupOf } from '../../shared/counters/lookup.ts';
import type { Device } from '../../shared/model/device.ts';
import { missingFromError, type Missing } from '../../shared/model/reading.ts';
import type { App } from '../app/app.ts';
import { SERVER_NAME } from '../app/users.ts';
import { catalogues } from './catalogues.ts';
import { counters } from './counters.ts';

/** Why a device's counters do not work, or undefined if they do. Only opening a streamer proves it, so this opens one. */
export async function diagnoseCounters(app: App, device: Device): Promise<Missing | undefined> {
  if (device.unavailable.counters) return device.unavailable.counters;
  const service = app.get(counters);
  const streams = service.streams().filter((stream) => stream.device === device.uuid);
  if (streams.length > 0) return streams.find(({ state }) => state === 'failed')?.problem;
  const release = service.stops().find((stop) => stop.device === device.uuid && stop.owner === null);
  if (release) return { reason: 'not-sampled', message: `Not tried. ${release.message}` };
  try {
    const [group] = lookupOf(await app.get(catalogues).of(device), 'time').groups.keys();
    if (group === undefined) return { reason: 'unsupported', message: 'None of its metric groups can be streamed.' };
    const trial = { events: [group], device: device.uuid, periodNs: DEFAULT_PERIOD_NS };
    await (await service.subscribe({ ...trial, owner: SERVER_NAME, purpose: 'a check' })).release();
    return undefined;
  } catch (error) {
    return missingFromError(error);
  }
}
