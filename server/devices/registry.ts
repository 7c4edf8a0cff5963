import { devicesTopic, type DeviceList } from '../../shared/api/devices.ts';
import { ZescopeError, messageWithFix } from '../../shared/base/errors.ts';
import { hasId, type Capability, type Device, type DeviceKind } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import { missingFromError, type Missing } from '../../shared/model/reading.ts';
import type { App, Service } from '../app/app.ts';
import { kernelProviders } from '../drivers/opencl-provider.ts';
import { metricProviders } from '../drivers/level-zero/provider.ts';
import { driverEnvironment } from './simulator/environment.ts';
import { telemetryProviders } from '../drivers/telemetry-providers.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { topics } from '../app/topics.ts';
import type { DeviceProvider, ListedDevice } from './provider.ts';
import { aliasesOf, groupByCard } from './merge-listings.ts';

const KIND_ORDER: DeviceKind[] = ['level-zero', 'nvidia', 'opencl', 'cpu'];
const CAPABILITIES: Capability[] = ['counters', 'telemetry', 'kernels'];

/** The provider that offers each capability of a GPU. */
const SOURCES: Partial<Record<DeviceKind, Record<Capability, string>>> = {
  'level-zero': { counters: 'Level Zero', telemetry: 'Sysman', kernels: 'Level Zero' },
  nvidia: { counters: 'NVML', telemetry: 'NVML', kernels: 'OpenCL' },
};

/** What may explain why a library did not list a device. */
interface DiscoveryContext {
  problems: DeviceList['problems'];
  affinityMask?: string;
  simulatorFailed: boolean;
}

function simulatorFailure(problems: DeviceList['problems']): { message: string; fix?: string } {
  const { message = 'It lists no device.', fix } = problems.find(({ source }) => source === 'Level Zero') ?? {};
  return { message: `The simulated GPU did not start: ${message}`, fix };
}

function howToGetAGpu({ problems, simulatorFailed }: DiscoveryContext): string {
  if (simulatorFailed) return messageWithFix(simulatorFailure(problems));
  return 'Use a GPU: `zescope doctor` says why one is missing, and `--simulate arc` gives one to try.';
}

function notOffered(kind: DeviceKind, capability: Capability, context: DiscoveryContext): Missing {
  const { problems, affinityMask } = context;
  if ((kind === 'cpu' || kind === 'opencl') && capability !== 'kernels') {
    return { reason: 'unsupported', message: 'OpenCL only runs kernels.', fix: howToGetAGpu(context) };
  }
  const problem = problems.find(({ source }) => source === SOURCES[kind]?.[capability]);
  if (problem) return { reason: problem.reason, message: problem.message, fix: problem.fix };
  // Sysman lists every card, whatever the mask.
  if (kind === 'level-zero' && capability !== 'telemetry' && affinityMask) {
    const fix = 'Unset it, or add this card to it.';
    return { reason: 'unsupported', message: `ZE_AFFINITY_MASK=${affinityMask} hides it.`, fix };
  }
  return {
    reason: 'unsupported',
    message: 'The library that offers this did not find the device.',
    fix: 'Run `zescope doctor`.',
  };
}

/** The first listing of a card names it. New cards go behind the `earlier` ones of their kind. */
function mergeListings(listings: ListedDevice[], context: DiscoveryContext, earlier: Device[]): Device[] {
  const seniority = (device: Omit<Device, 'index'>): number =>
    earlier.find(({ uuid }) => hasId(device, uuid))?.index ?? earlier.length;
  return groupByCard(listings)
    .map((seen) => {
      const { offers, ...identity } = seen[0];
      const unavailable: Device['unavailable'] = {};
      for (const capability of CAPABILITIES) {
        const answers = seen.map((listing) => listing.offers[capability]);
        if (answers.includes(true)) continue;
        unavailable[capability] =
          (answers.find(Boolean) as Missing | undefined) ?? notOffered(identity.kind, capability, context);
      }
      const aliases = aliasesOf(seen);
      const pciAddress = seen.find((listing) => listing.pciAddress)?.pciAddress;
      return { ...identity, ...(aliases.length > 0 && { aliases }), ...(pciAddress && { pciAddress }), unavailable };
    })
    .sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || seniority(a) - seniority(b))
    .map((device, index) => ({ index, ...device }));
}

class DeviceRegistry {
  readonly #app: App;
  readonly #providers: DeviceProvider[];
  /** By provider. A card that is lost stays listed, with its history and its alert. */
  readonly #seen = new Map<DeviceProvider, ListedDevice[]>();
  #list?: Promise<DeviceList>;

  constructor(app: App, providers: DeviceProvider[]) {
    this.#app = app;
    this.#providers = providers;
    app.get(telemetry).on('found', () => void this.refresh());
  }

  list(): Promise<DeviceList> {
    return (this.#list ??= this.#discover());
  }

  /** Asks every library again. Those who want the list meanwhile wait for the new one. */
  async refresh(): Promise<void> {
    this.#list = this.#list?.then(async ({ devices }) => {
      await Promise.allSettled(this.#providers.map(async ({ forget }) => forget?.(this.#app)));
      const list = await this.#discover(devices);
      this.#app.get(topics).publish(devicesTopic, list);
      return list;
    });
    await this.#list?.catch(() => {});
  }

  /** Whoever asked for a simulated GPU, and names no device, gets that one or the reason, and never another. */
  async find(name: string | number | undefined, capability?: Capability): Promise<Device> {
    const { devices, problems } = await this.list();
    const { model } = await this.#app.get(driverEnvironment);
    if (name !== undefined || model === null || this.#app.config.simulate === 'auto') {
      return findDevice(devices, name, capability);
    }
    const simulated = devices.filter((device) => device.simulated);
    if (simulated.length > 0) return findDevice(simulated, undefined, capability);
    const { message, fix } = simulatorFailure(problems);
    throw new ZescopeError('environment', message, { fix });
  }

  async #discover(earlier: Device[] = []): Promise<DeviceList> {
    // A bad --simulate is the user's error, and no provider's problem.
    const { model } = await this.#app.get(driverEnvironment);
    const results = await Promise.allSettled(this.#providers.map(async ({ discover }) => discover(this.#app)));
    const problems = results.flatMap((result, position) =>
      result.status === 'rejected'
        ? { source: this.#providers[position].name, ...missingFromError(result.reason, 'unsupported') }
        : [],
    );
    const listings = results.flatMap((result, position) =>
      this.#remember(this.#providers[position], result.status === 'fulfilled' ? result.value : []),
    );
    const simulatorFailed = model !== null && !listings.some(({ simulated }) => simulated);
    const context = { problems, affinityMask: this.#app.config.env.ZE_AFFINITY_MASK, simulatorFailed };
    const devices = mergeListings(listings, context, earlier);
    await this.#app.get(telemetry).adoptIds(devices);
    return { devices, problems };
  }

  #remember(provider: DeviceProvider, present: ListedDevice[]): ListedDevice[] {
    const absent = this.#seen.get(provider)?.filter(({ uuid }) => !present.some((other) => other.uuid === uuid));
    const all = [...present, ...(absent ?? [])];
    this.#seen.set(provider, all);
    return all;
  }
}

export const deviceRegistry: Service<DeviceRegistry> = (app) =>
  new DeviceRegistry(app, [...metricProviders, ...telemetryProviders, ...kernelProviders]);
