import type { Provenance, Missing, Reading } from '../model/reading.ts';
import type { Quantity, SensorKind } from './quantities.ts';

/** The `source` of those of a device list's problems that concern telemetry. */
export const telemetrySources = ['Sysman', 'NVML'];

export interface Identity {
  vendor: Reading<string>;
  brand: Reading<string>;
  model: Reading<string>;
  serialNumber: Reading<string>;
  boardNumber: Reading<string>;
  driver: Reading<string>;
  /** Such as `0000:03:00.0`. */
  pciAddress: Reading<string>;
  /** The fastest link that the card can make, such as `Gen 4 x16`. */
  pciLink: Reading<string>;
  /** Such as `512 EUs of 8 threads (slices × sub-slices × EUs: 8 × 4 × 16)`. */
  topology: Reading<string>;
}

/** The kernel's own files, which give anyone what Sysman keeps for root. */
export type KernelSource = 'hwmon' | 'sysfs' | 'fdinfo';

/** A thermometer, a frequency or power domain, an engine, a memory module, a link, a fan or a set of error counts. */
export interface Sensor {
  kind: SensorKind;
  /** Null for a sensor of the whole card, which is listed once and never under a tile. */
  tile: number | null;
  /** Unique among its kind and tile: `GPU`, `Memory`, `Card`, `Package`, `All engines`, `Correctable`, … */
  name: string;
  /** In the units of `quantities`. Energy, errors and replays are the driver's running totals. */
  readings: Partial<Record<Quantity, Reading<number>>>;
  /** What is not a number, by label: a memory's `type` and `health`, a link's `status`. */
  notes: Record<string, Reading<string>>;
  /** The readings that do not come through the card's `interface`. */
  sources?: Partial<Record<Quantity, KernelSource>>;
  /** What its readings leave out, and why. */
  limitation?: Missing;
}

export interface GpuProcess {
  pid: number;
  /** Missing for one that has ended, or that lies outside this container. */
  command: Reading<string>;
  memoryBytes: Reading<number>;
  sharedBytes: Reading<number>;
  /** The kinds of engine that it has used: `compute`, `3D`, `media`, `copy`, `render`, `other`. */
  engines: string[];
  /** Whether it is this zescope or something that it started. */
  own: boolean;
}

export interface DeviceStatus {
  /** `lost`: the device is wedged or gone. `restarting`: its host process died. `paused`: nobody is watching. */
  state: 'ok' | 'lost' | 'restarting' | 'paused';
  message: string;
  fix?: string;
}

/** One card, and the latest of all that it reports. Unless its state is `ok`, its live readings are missing. */
export interface CardTelemetry {
  uuid: string;
  name: string;
  provenance: Provenance;
  /** How it is read. */
  interface: 'Sysman' | 'legacy Sysman' | 'NVML';
  status: DeviceStatus;
  identity: Identity;
  /** Empty for an undivided card. */
  tiles: { tile: number; uuid: Reading<string> }[];
  sensors: Sensor[];
  /** The kinds of which it lists no sensor, and why. */
  absent: Partial<Record<SensorKind, Missing>>;
  processes: Reading<GpuProcess[]>;
}
