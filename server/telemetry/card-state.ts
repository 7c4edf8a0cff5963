import type { Missing, Reading } from '../../shared/model/reading.ts';
import { isQuantity, sensorKinds, type SensorKind } from '../../shared/telemetry/quantities.ts';
import type { CardTelemetry, Identity, Sensor } from '../../shared/telemetry/state.ts';
import type { Channel } from './channel.ts';
import type { RawCard, RawKind, RawSensor } from './raw.ts';
import { explainEmptyList, explainMissing, pending, readingOf } from './reasons.ts';

export function isSensorKind(kind: RawKind): kind is SensorKind {
  return (sensorKinds as RawKind[]).includes(kind);
}

/** Why a card has no sensor of a kind. */
export function whyAbsent({ unlisted }: RawCard, kind: RawKind): Missing {
  return unlisted[kind] ? explainMissing(unlisted[kind], kind) : explainEmptyList(kind);
}

/** The part of a card's state that does not change. */
export function describeCard(card: RawCard): Pick<CardTelemetry, 'uuid' | 'name' | 'identity' | 'tiles' | 'absent'> {
  const identity = Object.entries(card.identity).map(([field, raw]) => [field, readingOf(raw)]);
  // Of a card that cannot be listed, nobody knows what it lacks.
  const kinds = card.sensors.length > 0 ? sensorKinds : [];
  const absent = kinds.filter((kind) => !card.sensors.some((sensor) => sensor.kind === kind));
  return {
    uuid: card.uuid,
    name: card.name,
    identity: Object.fromEntries(identity) as Identity,
    tiles: card.tileUuids.map((uuid, tile) => ({ tile, uuid: readingOf(uuid) })),
    absent: Object.fromEntries(absent.map((kind) => [kind, whyAbsent(card, kind)])),
  };
}

/** The kernel shows a process's use of the GPU only to those who may inspect that process. */
function limitationOf(card: RawCard, { sources }: RawSensor): Missing | undefined {
  if (sources?.utilization !== 'fdinfo' || process.geteuid?.() === 0) return undefined;
  const message = "It counts only this user's processes, since the kernel does not show it those of others.";
  return { reason: 'denied', message, fix: whyAbsent(card, 'engine').fix };
}

/** A channel's sensors as they stand. `unavailable` replaces all that is polled, so that nothing old passes as new. */
export function sensorsOf(card: RawCard, channel: Channel, unavailable = channel.stale): Sensor[] {
  const { kind, tile, latest } = channel;
  if (!isSensorKind(kind)) return [];
  return channel.sensors.map((raw, position) => {
    const { name, fields, constants, sources = {} } = raw;
    const sensor: Sensor = { kind, tile, name, readings: {}, notes: {} };
    if (Object.keys(sources).length > 0) Object.assign(sensor, { sources, limitation: limitationOf(card, raw) });
    const set = (field: string, reading: Reading<unknown>): void => {
      if (isQuantity(field)) sensor.readings[field] = reading as Reading<number>;
      else sensor.notes[field] = reading as Reading<string>;
    };
    for (const field of fields) {
      if (unavailable) set(field, { missing: unavailable });
      else set(field, latest ? readingOf(latest.sensors[position][field], kind) : pending);
    }
    for (const [field, raw] of Object.entries(constants)) set(field, readingOf(raw, kind));
    return sensor;
  });
}
