import { DEFAULT_PERIOD_NS } from '../../shared/api/metrics.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { driverEnvironment } from '../devices/simulator/environment.ts';
import { OVERVIEW } from './claim.ts';
import { counters } from './counters.ts';

/** A simulated device streams its overview unasked. A real one's counters stay free for other profilers until asked for. */
export async function startCounters(app: App): Promise<void> {
  if ((await app.get(driverEnvironment)).model === null) return;
  const { devices } = await app.get(deviceRegistry).list();
  const overview = { events: ['overview'], periodNs: DEFAULT_PERIOD_NS, ...OVERVIEW };
  for (const { uuid } of devices.filter(({ simulated, unavailable }) => simulated && !unavailable.counters)) {
    await app
      .get(counters)
      .subscribe({ ...overview, device: uuid })
      .catch((err: unknown) => app.log.warn({ err }, 'The overview did not start'));
  }
}
