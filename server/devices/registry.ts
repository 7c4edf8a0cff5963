import { devicesTopic, type DeviceList } from '../../shared/api/devices.ts';
import { ZescopeError, messageWithFix } from '../../shared/base/errors.ts';
import { hasId, type Capability, type Device, type DeviceKind } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import { missingFromError, type Missing } from '../../shared/model/reading.ts';
import type { App, Service } from '../app/app.ts';
import { driverEnvironment } from './simulator/environment.ts';
import { hasGpu } from './simulator/has-gpu.ts';
import { topics } from '../app/topics.ts';
import { drivers, type Driver, type ListedDevice } from './driver.ts';
import { groupByCard, mergeListings } from './merge-listings.ts';

const USE_A_GPU = 'Use a GPU: `zescope doctor` says why one is missing, and `--simulate arc` gives one to try.';

function simulatorFailure(problems: DeviceList['problems']): { message: string; fix?: string } {
  const { message = 'It lists no device.', fix } = problems.find(({ source }) => source === 'Level Zero') ?? {};
  return { message: `The simulated GPU did not start: ${message}`, fix };
}

class DeviceRegistry {
  readonly #app: App;
  readonly #drivers: Driver[];
  /** A card that is lost stays listed, with its history and its alert. */
  readonly #seen = new Map<Driver, ListedDevice[]>();
  #list?: Promise<DeviceList>;
  #listOfCpu?: Promise<DeviceList>;

  constructor(app: App) {
    this.#app = app;
    this.#drivers = app.get(drivers);
  }

  list(): Promise<DeviceList> {
    return (this.#list ??= this.#discover());
  }

  /** Asks every driver again. Those who want the list meanwhile wait for the new one. */
  async refresh(): Promise<void> {
    this.#list = this.#list?.then(async ({ devices }) => {
      await Promise.allSettled(this.#drivers.map(async ({ forget }) => forget?.(this.#app)));
      const list = await this.#discover(devices);
      this.#app.get(topics).publish(devicesTopic, list);
      return list;
    });
    await this.#list?.catch(() => {});
  }

  /** Whoever asked for a simulated GPU, and names no device, gets that one or the reason, and never another. */
  async find(name: string | number | undefined, capability?: Capability): Promise<Device> {
    const { model } = await this.#app.get(driverEnvironment);
    // The GPUs' drivers would start four processes to find nothing, and leave the CPU's index as it is.
    const wantsOnlyCpu = name === 'cpu' && !this.#list && model === null && !hasGpu();
    const ofCpu = this.#drivers.filter(({ kinds }) => kinds.includes('cpu'));
    const { devices, problems } = await (wantsOnlyCpu ? (this.#listOfCpu ??= this.#discover([], ofCpu)) : this.list());
    if (name !== undefined || model === null || this.#app.config.simulate === 'auto') {
      return findDevice(devices, name, capability);
    }
    const simulated = devices.filter((device) => device.simulated);
    if (simulated.length > 0) return findDevice(simulated, undefined, capability);
    const { message, fix } = simulatorFailure(problems);
    throw new ZescopeError('environment', message, { fix });
  }

  async #discover(earlier: Device[] = [], asked = this.#drivers): Promise<DeviceList> {
    // A bad --simulate is the user's error, and no driver's problem.
    const { model } = await this.#app.get(driverEnvironment);
    const results = await Promise.allSettled(asked.map(async ({ discover }) => discover(this.#app)));
    const problems = results.flatMap((result, position) =>
      result.status === 'rejected'
        ? { source: asked[position].name, ...missingFromError(result.reason, 'unsupported') }
        : [],
    );
    const listings = results.flatMap((result, position) =>
      this.#remember(asked[position], result.status === 'fulfilled' ? result.value : []),
    );
    const simulatorFailed = model !== null && !listings.some(({ simulated }) => simulated);
    const howToGetAGpu = simulatorFailed ? messageWithFix(simulatorFailure(problems)) : USE_A_GPU;
    const kinds = this.#drivers.flatMap((driver) => driver.kinds);
    const seniority = (device: Omit<Device, 'index'>): number =>
      earlier.find(({ uuid }) => hasId(device, uuid))?.index ?? earlier.length;
    const devices = groupByCard(listings)
      .map((seen) => mergeListings(seen, (needed) => this.#notOffered(seen[0].kind, needed, problems, howToGetAGpu)))
      .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || seniority(a) - seniority(b))
      .map((device, index) => ({ index, ...device }));
    for (const { adoptIds } of asked) await adoptIds?.(this.#app, devices);
    return { devices, problems };
  }

  #notOffered(kind: DeviceKind, needed: Capability, problems: DeviceList['problems'], howToGetAGpu: string): Missing {
    const serving = this.#drivers.filter(({ kinds }) => kinds.includes(kind));
    const driver = serving.find(({ capabilities }) => capabilities.includes(needed));
    if (!driver)
      return { reason: 'unsupported', message: `${serving[0].name} offers no ${needed}.`, fix: howToGetAGpu };
    const problem = problems.find(({ source }) => source === driver.name);
    if (problem) return { reason: problem.reason, message: problem.message, fix: problem.fix };
    const message = `${driver.name} did not find the device.`;
    return driver.whyUnlisted?.(this.#app) ?? { reason: 'unsupported', message, fix: 'Run `zescope doctor`.' };
  }

  #remember(driver: Driver, present: ListedDevice[]): ListedDevice[] {
    const absent = this.#seen.get(driver)?.filter(({ uuid }) => !present.some((other) => other.uuid === uuid));
    const all = [...present, ...(absent ?? [])];
    this.#seen.set(driver, all);
    return all;
  }
}

export const deviceRegistry: Service<DeviceRegistry> = (app) => new DeviceRegistry(app);
