// What the addons report (native/polling/sensor.h), in our own names and units.
import type { SensorKind } from '../../shared/telemetry/quantities.ts';
import type { Identity, Sensor } from '../../shared/telemetry/state.ts';
import type { DriverFailure } from '../devices/driver-failure.ts';

/** A failed call, or a code of ours such as `unknown`. */
export type Why = DriverFailure | string;
export type Raw<Value> = Value | { missing: Why };
export type RawFields = Record<string, Raw<number | string | RawProcess[]>>;
export type RawKind = SensorKind | 'health' | 'processes' | 'gpm';

export interface RawProcess {
  pid: number;
  memoryBytes: Raw<number>;
  sharedBytes: Raw<number>;
  engines: string[];
}

export interface RawSensor {
  kind: RawKind;
  tile: number | null;
  name: string;
  constants: RawFields;
  /** What polling it gives. */
  fields: string[];
  sources?: Sensor['sources'];
}

export interface RawCard {
  uuid: string;
  name: string;
  identity: Record<keyof Identity, Raw<string>>;
  tileUuids: Raw<string>[];
  sensors: RawSensor[];
  /** The error for each kind that could not be listed. */
  unlisted: Partial<Record<RawKind, Why>>;
}

/** Sensors of one card that a thread reads together. */
export interface Poll {
  id: string;
  /** Positions in the list of cards, and in that card's sensors. */
  card: number;
  sensors: number[];
  periodMs: number;
}

export interface Round {
  endNs: number;
  /** For each sensor of the poll, the fields that were read this time. */
  sensors: RawFields[];
}

export interface Drained {
  rounds: Round[];
  /** How many rounds before these were lost because nobody took them. */
  dropped: number;
  /** How long the round in progress has taken so far. */
  busyMs: number;
}
