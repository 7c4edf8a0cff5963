import type { DeviceList } from '../../shared/api/devices.ts';
import { ZescopeError, messageWithFix } from '../../shared/errors.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { Capability, Device, DeviceKind } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import { missingFromError, type Missing } from '../../shared/model/reading.ts';
import type { App, Service } from '../app.ts';
import { kernelProviders } from '../kernels/providers.ts';
import { metricProviders } from '../metrics/providers.ts';
import { driverEnvironment } from '../simulator/environment.ts';
import { telemetryProviders } from '../telemetry/providers.ts';
import type { DeviceProvider, Sighting } from './provider.ts';

const KIND_ORDER: DeviceKind[] = ['level-zero', 'nvidia', 'opencl', 'cpu'];
const CAPABILITIES: Capability[] = ['counters', 'telemetry', 'kernels'];

/** The provider that offers each capability of a GPU. */
const SOURCES: Partial<Record<DeviceKind, Record<Capability, string>>> = {
  'level-zero': { counters: 'Level Zero', telemetry: 'Sysman', kernels: 'Level Zero' },
  nvidia: { counters: 'NVML', telemetry: 'NVML', kernels: 'OpenCL' },
};

/** What may explain why a library did not list a device. */
interface Clues {
  problems: DeviceList['problems'];
  affinityMask?: string;
  simulatorFailed: boolean;
}

function simulatorFailure(problems: DeviceList['problems']): { message: string; fix?: string } {
  const { message = 'It lists no device.', fix } = problems.find(({ source }) => source === 'Level Zero') ?? {};
  return { message: `The simulated GPU did not start: ${message}`, fix };
}

function howToGetAGpu({ problems, simulatorFailed }: Clues): string {
  if (simulatorFailed) return messageWithFix(simulatorFailure(problems));
  return 'Use a GPU: `zescope doctor` says why one is missing, and `--simulate arc` gives one to try.';
}

function notOffered(kind: DeviceKind, capability: Capability, clues: Clues): Missing {
  const { problems, affinityMask } = clues;
  if ((kind === 'cpu' || kind === 'opencl') && capability !== 'kernels') {
    return { reason: 'unsupported', message: 'OpenCL only runs kernels.', fix: howToGetAGpu(clues) };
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

/** Joins what several libraries saw by UUID. The first sighting names the device. */
function mergeSightings(sightings: Sighting[], clues: Clues): Device[] {
  return [...groupBy(sightings, ({ uuid }) => uuid).values()]
    .map((seen) => {
      const { offers, ...identity } = seen[0];
      const unavailable: Device['unavailable'] = {};
      for (const capability of CAPABILITIES) {
        const answers = seen.map((sighting) => sighting.offers[capability]);
        if (answers.includes(true)) continue;
        unavailable[capability] =
          (answers.find(Boolean) as Missing | undefined) ?? notOffered(identity.kind, capability, clues);
      }
      return { ...identity, unavailable };
    })
    .sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind))
    .map((device, index) => ({ index, ...device }));
}

class DeviceRegistry {
  readonly #app: App;
  readonly #providers: DeviceProvider[];
  #list?: Promise<DeviceList>;

  constructor(app: App, providers: DeviceProvider[]) {
    this.#app = app;
    this.#providers = providers;
  }

  list(): Promise<DeviceList> {
    return (this.#list ??= this.#discover());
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

  async #discover(): Promise<DeviceList> {
    // A bad --simulate is the user's error, and no provider's problem.
    const { model } = await this.#app.get(driverEnvironment);
    const results = await Promise.allSettled(this.#providers.map(async ({ discover }) => discover(this.#app)));
    const problems = results.flatMap((result, position) =>
      result.status === 'rejected'
        ? { source: this.#providers[position].name, ...missingFromError(result.reason, 'unsupported') }
        : [],
    );
    const sightings = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const simulatorFailed = model !== null && !sightings.some(({ simulated }) => simulated);
    const clues = { problems, affinityMask: this.#app.config.env.ZE_AFFINITY_MASK, simulatorFailed };
    return { devices: mergeSightings(sightings, clues), problems };
  }
}

export const deviceRegistry: Service<DeviceRegistry> = (app) =>
  new DeviceRegistry(app, [...metricProviders, ...telemetryProviders, ...kernelProviders]);
