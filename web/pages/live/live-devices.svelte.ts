import { untrack } from 'svelte';
import { ALL_DEVICES, getCatalogue } from '../../../shared/api/metrics.ts';
import type { Catalogue } from '../../../shared/counters/catalogue.ts';
import { hasId, type Device } from '../../../shared/model/device.ts';
import { api } from '../../core/api.ts';
import { urlState } from '../../core/router.svelte.ts';
import { devices } from '../../core/state.ts';
import { load, type Task } from '../../core/task.svelte.ts';
import type { Scope } from './default-tracks.ts';
import { viewFields } from './view.ts';

export const hasCounters = ({ unavailable }: Device): boolean => !unavailable.counters;

/** The devices and tiles that the Live page shows, and what they can count. Create it in a component. */
export class LiveDevices {
  readonly view = urlState(viewFields);

  readonly gpus = $derived(devices().filter((device) => hasCounters(device) || !device.unavailable.telemetry));
  readonly showsAll = $derived(this.view.device === ALL_DEVICES);
  readonly devices: Device[] = $derived.by(() => {
    if (this.showsAll) return this.gpus;
    const named = this.gpus.find((gpu) => hasId(gpu, this.view.device) || this.view.device === String(gpu.index));
    return [named ?? this.gpus.find(hasCounters) ?? this.gpus.at(0) ?? []].flat();
  });
  /** The device whose catalogue the picker shows. */
  readonly device = $derived(this.devices.find(hasCounters) ?? this.devices.at(0));
  readonly tiles = $derived(Math.max(1, ...this.devices.map(({ tiles }) => tiles)));
  readonly scope: Scope = $derived.by(() => {
    const { tile } = this.view;
    const exists = this.tiles > 1 && (typeof tile === 'string' || tile < this.tiles);
    return { devices: this.devices.map(({ uuid }) => uuid), tile: exists ? tile : 'all' };
  });

  readonly #counterDevice = $derived(this.device && hasCounters(this.device) ? this.device.uuid : undefined);
  /** Those of the other devices too, since a counter may name one. Only this device's failure is an error. */
  readonly catalogueLoad: Task<Catalogue[]> = load(async (signal) => {
    const shown = this.#counterDevice;
    const known = untrack(() => this.catalogues);
    const read = async ({ uuid }: Device): Promise<Catalogue | never[]> =>
      known.find(({ device }) => device === uuid) ??
      api.call(getCatalogue, { device: uuid }, { signal }).catch((error: unknown) => {
        if (uuid === shown) throw error;
        return [];
      });
    return (await Promise.all(this.gpus.filter(hasCounters).map(read))).flat();
  });
  readonly catalogues = $derived(this.catalogueLoad.value ?? []);
  readonly catalogue = $derived(this.catalogues.find(({ device }) => device === this.#counterDevice));
}
