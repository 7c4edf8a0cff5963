import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { DeviceHost } from '../devices/host.ts';
import type { PollingMethods } from './polling-host.ts';
import type { Drained, RawCard } from './raw.ts';

/** A library, once it has started. */
export interface Opened extends Pick<CardTelemetry, 'interface'> {
  cards: RawCard[];
  /** Those that it cannot list, because they are wedged. They have no sensors. */
  wedged?: RawCard[];
}

/** Sysman or NVML, in its device host. */
export interface Library {
  host: Pick<DeviceHost<PollingMethods>, 'call' | 'on' | 'stop' | 'close'>;
  /** Starts it if need be, or throws the cause and its fix. */
  open(): Promise<Opened>;
}

export async function listCards(host: Library['host']): Promise<RawCard[]> {
  return JSON.parse(await host.call('cards', null)) as RawCard[];
}

/** What each poll has gathered, by its id. Undefined if the host has died, which its supervisor reports. */
export async function drainHost(host: Library['host']): Promise<Record<string, Drained> | undefined> {
  const json = await host.call('drain', null).catch(() => undefined);
  return json === undefined ? undefined : (JSON.parse(json) as Record<string, Drained>);
}
