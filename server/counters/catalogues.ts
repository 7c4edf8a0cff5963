import { ALL_DEVICES } from '../../shared/api/metrics.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Catalogue, Sampling } from '../../shared/counters/catalogue.ts';
import { parseEvent } from '../../shared/counters/event.ts';
import type { Plan } from '../../shared/counters/plan.ts';
import { planEvents } from '../../shared/counters/planner.ts';
import type { Device } from '../../shared/model/device.ts';
import { provenanceOf } from '../../shared/model/reading.ts';
import type { App, Service } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { backendOf } from './backend.ts';

export interface PlanRequest {
  events: string[];
  /** For counters that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string;
  sampling?: Sampling;
}

/** The catalogues of the devices that some counters name, and those for the counters that name no device. */
export interface CatalogueScope {
  catalogues: Catalogue[];
  defaults: Catalogue[];
}

/** What each device can measure, read from its driver once. */
class Catalogues {
  readonly #app: App;
  readonly #read = new Map<string, Promise<Catalogue>>();

  constructor(app: App) {
    this.#app = app;
  }

  /** The devices with counters that an index, a UUID or `all` names. */
  async devices(name?: string): Promise<Device[]> {
    const registry = this.#app.get(deviceRegistry);
    if (name !== ALL_DEVICES) return [await registry.find(name, 'counters')];
    const capable = (await registry.list()).devices.filter(({ unavailable }) => !unavailable.counters);
    // With none, `find` throws the reason.
    return capable.length > 0 ? capable : [await registry.find(undefined, 'counters')];
  }

  async of(device: Device, tile?: number): Promise<Catalogue> {
    if (tile !== undefined && tile >= device.tiles) {
      throw new ZescopeError('input', `${device.name} has no tile ${tile}: its last is ${device.tiles - 1}.`);
    }
    const key = `${device.uuid}/${tile}`;
    const reading = this.#read.get(key) ?? this.#fromDriver(device, tile);
    this.#read.set(key, reading);
    reading.catch(() => this.#read.delete(key));
    return reading;
  }

  async scopeOf({ events, device }: PlanRequest): Promise<CatalogueScope> {
    const named = [...new Set(events.map((event) => parseEvent(event).device))].filter((index) => index !== undefined);
    const read = async (name?: string): Promise<Catalogue[]> =>
      Promise.all((await this.devices(name)).map((each) => this.of(each)));
    const defaults = await read(device);
    const others = await Promise.all(named.map((index) => read(String(index))));
    return { catalogues: [...new Set([...defaults, ...others.flat()])], defaults };
  }

  async plan(request: PlanRequest): Promise<Plan> {
    const { catalogues, defaults } = await this.scopeOf(request);
    return planEvents(catalogues, request.events, { defaults, sampling: request.sampling });
  }

  async #fromDriver(device: Device, tile?: number): Promise<Catalogue> {
    return {
      device: device.uuid,
      deviceIndex: device.index,
      deviceName: device.name,
      tiles: device.tiles,
      provenance: provenanceOf(device),
      ...(await backendOf(this.#app, device).catalogue(device, device.tiles > 1 ? (tile ?? null) : null)),
    };
  }
}

export const catalogues: Service<Catalogues> = (app) => new Catalogues(app);
