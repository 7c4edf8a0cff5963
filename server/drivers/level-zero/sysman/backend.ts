import type { FrequencyRange } from '../../../../shared/telemetry/frequency.ts';
import { ZescopeError, messageOf } from '../../../../shared/base/errors.ts';
import type { Device } from '../../../../shared/model/device.ts';
import type { App, Service } from '../../../app/app.ts';
import { DeviceHost } from '../../../devices/host.ts';
import { driverFailure } from '../../../devices/driver-failure.ts';
import { initializationError, lacksLoader } from '../start-failure.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { driverEnvironment, type DriverEnvironment } from '../../../devices/simulator/environment.ts';
import {
  listCards,
  type FrequencyBackend,
  type Opened,
  type RawDomain,
  type TelemetryBackend,
} from '../../../telemetry/backend.ts';
import type { PollingMethods } from '../../../telemetry/polling-host.ts';
import type { RawCard } from '../../../telemetry/raw.ts';
import { wedgedCard, type WedgedGpu } from './wedged.ts';

export interface SysmanMethods {
  /** JSON: `WedgedGpu[]`. It starts no driver. */
  wedgedGpus: (input: null) => string;
  /** JSON: see native/level-zero/sysman/frequency.h. */
  frequencyDomains: (uuid: string) => string;
  setRange: (input: { uuid: string; domain: number } & FrequencyRange) => void;
}

/**
 * Metrics are switched off because a missing metrics library would fail the whole driver. Legacy Sysman works only on
 * whole cards, and without the mask it lists every card, as zesInit does.
 */
function sysmanEnv(base: NodeJS.ProcessEnv, legacy: boolean): NodeJS.ProcessEnv {
  const { ZET_ENABLE_METRICS, ZES_ENABLE_SYSMAN, ZE_AFFINITY_MASK, ...env } = base;
  return { ...env, ZE_FLAT_DEVICE_HIERARCHY: 'COMPOSITE', ...(legacy && { ZES_ENABLE_SYSMAN: '1' }) };
}

function explain(error: unknown): unknown {
  const failure = driverFailure(error);
  if (failure?.code !== 'ZE_RESULT_ERROR_UNINITIALIZED' || !failure.call.startsWith('zes'))
    return initializationError(error);
  return new ZescopeError('environment', `Neither zesInit nor legacy Sysman works on this GPU (${messageOf(error)}).`, {
    fix: 'A GPU from Xe2 on needs zesInit. If this is one, install a newer loader and driver.',
  });
}

/** Starts by zesInit, or else as legacy Sysman. A driver reads its mode once, so each try has a process of its own. */
export class SysmanBackend implements TelemetryBackend {
  readonly host: DeviceHost<PollingMethods & SysmanMethods>;
  readonly frequency: FrequencyBackend = {
    domains: async (device) =>
      JSON.parse(await this.host.call('frequencyDomains', this.#ownUuid(device))) as RawDomain[],
    setRange: (device, change) => this.host.call('setRange', { uuid: this.#ownUuid(device), ...change }),
  };
  readonly #environment: Promise<DriverEnvironment>;
  /** The id that each card goes by, by Sysman's UUID. */
  readonly #ids = new Map<string, string>();
  #legacy = false;
  #modeSettled = false;

  constructor(app: App) {
    this.#environment = app.get(driverEnvironment);
    this.host = new DeviceHost({
      label: 'The Sysman host',
      program: 'sysman-host',
      env: async () => sysmanEnv((await this.#environment).env, this.#legacy),
      app,
    });
  }

  async open(): Promise<Opened> {
    const wedged = await this.#wedgedCards();
    let cards: RawCard[] = [];
    try {
      cards = this.#modeSettled ? await listCards(this.host) : await this.#tryBothModes();
    } catch (error) {
      if (wedged.length === 0) throw explain(error);
    } finally {
      this.#modeSettled = cards.length > 0;
    }
    return {
      interface: this.#legacy && this.#modeSettled ? 'legacy Sysman' : 'Sysman',
      cards: cards.map((card) => ({ ...card, uuid: remember(this.#ids, card.uuid, () => card.uuid) })),
      wedged: wedged.filter((card) => !cards.some(({ identity }) => identity.pciAddress === card.identity.pciAddress)),
    };
  }

  /** Says whether any card now goes by another id. */
  adoptIds(devices: Device[]): boolean {
    const renamed = [...this.#ids].flatMap(([own, id]) =>
      devices.filter(({ aliases }) => aliases?.includes(id)).map(({ uuid }) => ({ own, uuid })),
    );
    for (const { own, uuid } of renamed) this.#ids.set(own, uuid);
    return renamed.length > 0;
  }

  /** The UUID by which the host knows a device. */
  #ownUuid(device: string): string {
    return [...this.#ids].find(([, id]) => id === device)?.[0] ?? device;
  }

  /** Whatever keeps the host from answering, listing the cards will report it. */
  async #wedgedCards(): Promise<RawCard[]> {
    if ((await this.#environment).model !== null) return [];
    const json = await this.host.call('wedgedGpus', null).catch(() => '[]');
    return (JSON.parse(json) as WedgedGpu[]).map(wedgedCard);
  }

  async #tryBothModes(): Promise<RawCard[]> {
    if (this.#legacy) await this.host.stop();
    this.#legacy = false;
    try {
      const cards = await listCards(this.host);
      if (cards.length > 0) return cards;
    } catch (error) {
      // Whatever else zesInit says, legacy Sysman may work, and its errors tell a denied GPU from an absent one.
      if (lacksLoader(error)) throw error;
    }
    await this.host.stop();
    this.#legacy = true;
    return listCards(this.host);
  }
}

export const sysmanBackend: Service<SysmanBackend> = (app) => new SysmanBackend(app);
