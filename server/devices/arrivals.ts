import { accessSync, constants, readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../shared/base/errors.ts';
import type { App, Service } from '../app/app.ts';
import { driverEnvironment } from './simulator/environment.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { deviceRegistry } from './registry.ts';

const LOOK_MS = 2000;
const MAX_RETRY_MS = 300_000;

type Library = 'sysman' | 'nvml';

/** A device file of a GPU. Its `state` differs once its driver was bound again, or this user was given access. */
interface GpuNode {
  library?: Library;
  state: string;
}

function nodesIn(folder: string, pattern: RegExp, libraryOf: (name: string) => Library | undefined): GpuNode[] {
  const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => pattern.test(name));
  return names.map((name) => {
    const file = path.join(folder, name);
    const usable = attempt(() => accessSync(file, constants.R_OK | constants.W_OK) ?? true);
    return { library: libraryOf(name), state: `${file} ${attempt(() => statSync(file).ino)} ${usable}` };
  });
}

function gpuNodes(): GpuNode[] {
  const isIntel = (name: string): boolean =>
    attempt(() => readFileSync(`/sys/class/drm/${name}/device/vendor`, 'utf8').trim()) === '0x8086';
  return [
    ...nodesIn('/dev/dri', /^renderD\d+$/, (name) => (isIntel(name) ? 'sysman' : undefined)),
    ...nodesIn('/dev', /^nvidia\d+$/, () => 'nvml'),
  ];
}

/**
 * Finds GPUs that come after the server has started. A driver lists its devices once in a process, and a fresh host
 * interrupts the cards that work, so one is started only for a new device file, or for a library that has no card yet.
 */
class Arrivals {
  readonly #app: App;
  readonly #closing = new AbortController();
  readonly #watching: Promise<void>;

  constructor(app: App) {
    this.#app = app;
    // Made first, so that they are still open while this closes.
    app.get(deviceRegistry);
    this.#watching = this.#watch().catch((err: unknown) => app.log.error({ err }, 'Looking for new GPUs failed'));
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#watching;
  }

  async #watch(): Promise<void> {
    const service = this.#app.get(telemetry);
    let known = gpuNodes();
    const simulating = (await this.#app.get(driverEnvironment)).model !== null;
    let [waitedMs, retryMs] = [0, LOOK_MS];
    while (await sleep(LOOK_MS, true, { signal: this.#closing.signal, ref: false }).catch(() => false)) {
      const nodes = gpuNodes();
      const arrived = nodes.filter(({ state }) => !known.some((node) => node.state === state));
      known = nodes;
      const retries = (waitedMs += LOOK_MS) >= retryMs;
      if (retries) [waitedMs, retryMs] = [0, Math.min(2 * retryMs, MAX_RETRY_MS)];
      if (arrived.length > 0) [waitedMs, retryMs] = [0, LOOK_MS];

      let found = false;
      for (const library of ['sysman', 'nvml'] as const) {
        const isAmong = (some: GpuNode[]): boolean => some.some((node) => node.library === library);
        const awaited = service[library].cards.length === 0 && (isAmong(nodes) || (simulating && library === 'sysman'));
        if (isAmong(arrived) || (retries && awaited)) found = (await service.search(service[library])) || found;
      }
      // A card that telemetry finds is listed anyway. This one may be only OpenCL's.
      if (arrived.length > 0 && !found) await this.#app.get(deviceRegistry).refresh();
    }
  }
}

export const arrivals: Service<Arrivals> = (app) => new Arrivals(app);
