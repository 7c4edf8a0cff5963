import { accessSync, constants, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../shared/base/errors.ts';
import type { App, Service } from '../app/app.ts';
import { driverEnvironment } from '../devices/simulator/environment.ts';
import { telemetry } from './telemetry.ts';
import type { TelemetryDriver } from './backend.ts';
import { drivers } from '../devices/driver.ts';
import { deviceRegistry } from '../devices/registry.ts';

const LOOK_MS = 2000;
const MAX_RETRY_MS = 300_000;

/** Differs once the file's kernel driver was bound again, or this user was given access. */
function stateOf(file: string): string {
  const usable = attempt(() => accessSync(file, constants.R_OK | constants.W_OK) ?? true);
  return `${file} ${attempt(() => statSync(file).ino)} ${usable}`;
}

/**
 * Finds GPUs that come after the server has started. A driver lists its devices once in a process, and a fresh host
 * interrupts the cards that work, so one is started only for a new device file, or for a driver that has no card yet.
 */
class Arrivals {
  readonly #app: App;
  readonly #closing = new AbortController();
  readonly #watching: Promise<void>;

  constructor(app: App) {
    this.#app = app;
    this.#watching = this.#watch().catch((err: unknown) => app.log.error({ err }, 'Looking for new GPUs failed'));
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#watching;
  }

  async #watch(): Promise<void> {
    const service = this.#app.get(telemetry);
    const all = this.#app.get<TelemetryDriver[]>(drivers);
    const look = (): string[][] => all.map(({ deviceFiles }) => deviceFiles?.().map(stateOf) ?? []);
    let known = look().flat();
    const simulating = (await this.#app.get(driverEnvironment)).model !== null;
    let [waitedMs, retryMs] = [0, LOOK_MS];
    while (await sleep(LOOK_MS, true, { signal: this.#closing.signal, ref: false }).catch(() => false)) {
      const files = look();
      const arrived = files.flat().filter((state) => !known.includes(state));
      known = files.flat();
      const retries = (waitedMs += LOOK_MS) >= retryMs;
      if (retries) [waitedMs, retryMs] = [0, Math.min(2 * retryMs, MAX_RETRY_MS)];
      if (arrived.length > 0) [waitedMs, retryMs] = [0, LOOK_MS];

      let found = false;
      for (const [position, { telemetry: backend, kinds }] of all.entries()) {
        if (!backend) continue;
        const sampler = service.samplerOf(backend);
        const expected = files[position].length > 0 || (simulating && kinds.includes('level-zero'));
        const hasArrival = files[position].some((state) => arrived.includes(state));
        if (hasArrival || (retries && expected && sampler.cards.length === 0))
          found = (await service.search(sampler)) || found;
      }
      // A card that telemetry finds is listed anyway. This one may be only OpenCL's.
      if (arrived.length > 0 && !found) await this.#app.get(deviceRegistry).refresh();
    }
  }
}

export const arrivals: Service<Arrivals> = (app) => new Arrivals(app);
