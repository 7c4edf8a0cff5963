// What the package exports: hardware counters for programs, from a running server.
import { listDevices } from '../../shared/api/devices.ts';
import type { Api } from '../../shared/protocol/endpoint.ts';
import {
  addEvents,
  createEventSet,
  destroyEventSet,
  readEventSet,
  resetEventSet,
  startEventSet,
  stopEventSet,
  type EventSetReading,
} from '../../shared/api/event-sets.ts';
import { getCatalogue, planMetrics } from '../../shared/api/metrics.ts';
import type { Catalogue, Sampling } from '../../shared/counters/catalogue.ts';
import type { Plan } from '../../shared/counters/plan.ts';
import type { Device } from '../../shared/model/device.ts';
import { RemoteApi } from './remote-api.ts';

export { ZescopeError } from '../../shared/base/errors.ts';
export type { EventValue } from '../../shared/api/event-sets.ts';
export type { Catalogue, Device, EventSetReading, Plan };

export interface EventSetOptions {
  events?: string[];
  /** For events that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string | number;
  /** 1 ms by default. */
  periodNs?: number;
  /** The server stops a set that gets no call for this long: an hour by default. A running set calls every 10 minutes. */
  idleSeconds?: number;
}

const KEEP_ALIVE_MS = 600_000;

/** Events that are counted together. Failures are ZescopeErrors. */
export class EventSet {
  readonly #api: Api;
  #keepingAlive?: NodeJS.Timeout;

  constructor(
    api: Api,
    readonly id: string,
  ) {
    this.#api = api;
  }

  /** Events are `[intel_gpu:::][Group.]Metric[:device=N][:tile=N]`, groups or presets, and must fit in one pass. */
  async add(...events: string[]): Promise<void> {
    await this.#api.call(addEvents, { id: this.id, events });
  }

  async start(): Promise<void> {
    await this.#api.call(startEventSet, { id: this.id });
    clearInterval(this.#keepingAlive);
    this.#keepingAlive = setInterval(() => void this.read().catch(() => {}), KEEP_ALIVE_MS).unref();
  }

  /** The totals since the start or the last reset. */
  read(): Promise<EventSetReading> {
    return this.#api.call(readEventSet, { id: this.id });
  }

  /** Gives the totals and sets them to zero. */
  reset(): Promise<EventSetReading> {
    return this.#api.call(resetEventSet, { id: this.id });
  }

  stop(): Promise<EventSetReading> {
    clearInterval(this.#keepingAlive);
    return this.#api.call(stopEventSet, { id: this.id });
  }

  async destroy(): Promise<void> {
    clearInterval(this.#keepingAlive);
    await this.#api.call(destroyEventSet, { id: this.id });
  }
}

export class Client {
  readonly #api: Api;

  /**
   * `url` may be the one that `zescope serve` prints, with the token in it. Else it is `token`, or ZESCOPE_TOKEN.
   * Likewise `fingerprint`, or ZESCOPE_FINGERPRINT, pins the server's certificate by its SHA-256 hash.
   */
  constructor(url: string | URL, token?: string, { fingerprint }: { fingerprint?: string } = {}) {
    this.#api = new RemoteApi(url, token, fingerprint);
  }

  async devices(): Promise<Device[]> {
    return (await this.#api.call(listDevices, {})).devices;
  }

  catalogue(device: string | number = 0, tile?: number): Promise<Catalogue> {
    return this.#api.call(getCatalogue, { device, tile });
  }

  plan(events: string[], options: { device?: string | number; sampling?: Sampling } = {}): Promise<Plan> {
    return this.#api.call(planMetrics, { events, ...options });
  }

  async createEventSet(options: EventSetOptions = {}): Promise<EventSet> {
    return new EventSet(this.#api, (await this.#api.call(createEventSet, options)).id);
  }
}
