import type { FrequencyDomain } from '../../shared/api/frequency.ts';
import type { FrequencyRange } from '../../shared/telemetry/frequency.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { Service } from '../app/app.ts';
import type { Driver } from '../devices/driver.ts';
import type { DeviceHost } from '../devices/host.ts';
import type { PollingMethods } from './polling-host.ts';
import type { Drained, Raw, RawCard } from './raw.ts';

/** A driver, once it has started. */
export interface Opened extends Pick<CardTelemetry, 'interface'> {
  cards: RawCard[];
  /** Those that it cannot list, because they are wedged. They have no sensors. */
  wedged?: RawCard[];
}

export interface RawDomain extends Pick<FrequencyDomain, 'tile' | 'name'> {
  canControl: number;
  hardware: Raw<FrequencyRange>;
  availableMHz: Raw<number[]>;
  range: Raw<FrequencyRange>;
}

/** A driver's sensors, in their device host. */
export interface TelemetryBackend {
  host: Pick<DeviceHost<PollingMethods>, 'call' | 'on' | 'stop' | 'close'>;
  /** Starts the driver if need be, or throws the cause and its fix. */
  open(): Promise<Opened>;
  /** Where it can set clocks. */
  frequency?: FrequencyBackend;
}

export interface FrequencyBackend {
  domains(device: string): Promise<RawDomain[]>;
  setRange(device: string, change: { domain: number } & FrequencyRange): Promise<void>;
}

export interface TelemetryDriver extends Driver {
  telemetry?: Service<TelemetryBackend>;
}

export async function listCards(host: TelemetryBackend['host']): Promise<RawCard[]> {
  return JSON.parse(await host.call('cards', null)) as RawCard[];
}

/** What each poll has gathered, by its id. Undefined if the host has died, which its supervisor reports. */
export async function drainHost(host: TelemetryBackend['host']): Promise<Record<string, Drained> | undefined> {
  const json = await host.call('drain', null).catch(() => undefined);
  return json === undefined ? undefined : (JSON.parse(json) as Record<string, Drained>);
}
