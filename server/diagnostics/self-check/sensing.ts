// Samples a card's sensors, and finds each one's series among what was gathered.
import { sensorGroups, seriesName, type Quantity, type SensorKind } from '../../../shared/telemetry/quantities.ts';
import type { CardTelemetry, Sensor } from '../../../shared/telemetry/state.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { NotChecked, type Judgement, type Subject } from './experiment.ts';
import { rangeOf, rangeText, within } from './ranges.ts';
import { gathering, valuesOf, type Gathered, type Sampled } from './samples.ts';

export interface Sensed extends Gathered {
  card: CardTelemetry;
}

type SensorSeries = Sampled & { sensor: Sensor };

export function sensing<Result extends object>(
  subject: Subject,
  work: () => Promise<Result>,
): Promise<Result & Sensed> {
  const service = subject.app.get(telemetry);
  return gathering(subject, 'telemetry', async () => {
    const stop = await service.sample();
    try {
      const result = await work();
      return { ...result, card: (await service.read()).find(({ uuid }) => uuid === subject.device.uuid)! };
    } finally {
      await stop();
    }
  });
}

/** A quantity from each sensor that gave it. Throws the reason if none did. */
export function readingsOf({ card, series }: Sensed, kind: SensorKind, quantity: Quantity): SensorSeries[] {
  const sensors = card.sensors.filter((sensor) => sensor.kind === kind);
  const found = sensors.flatMap((sensor) =>
    series
      .filter(({ group, tile }) => group === sensorGroups[kind] && tile === sensor.tile)
      .filter((one) => one.name === seriesName(sensor.name, quantity) && valuesOf(one).length > 0)
      .map((one) => ({ ...one, sensor })),
  );
  if (found.length > 0) return found;
  const why = card.absent[kind] ?? sensors.map(({ readings }) => readings[quantity]?.missing).find(Boolean);
  throw new NotChecked(why ?? { reason: 'not-sampled', message: 'The sensor gave no reading in time.' });
}

const nameOf = ({ name, tile }: Sensor): string => (tile === null ? name : `${name} (tile ${tile})`);
export const stated = ({ readings }: Sensor, quantity: Quantity): number | undefined => readings[quantity]?.value;

/** It holds if it does for every sensor. */
export function judgeEach(all: SensorSeries[], judge: (one: SensorSeries) => Judgement): Judgement {
  const judged = all.map((one) => ({ name: nameOf(one.sensor), ...judge(one) }));
  return {
    holds: judged.every(({ holds }) => holds),
    observed: `${judged.map(({ name, observed }) => `${name}: ${observed}`).join('; ')}.`,
  };
}

export function staysWithin(series: Sampled, least: number, most: number): Judgement {
  const range = rangeOf(valuesOf(series));
  const holds = within(range, least, most);
  const bounds = holds ? '' : `, outside ${rangeText({ least, most }, series.unit)}`;
  return { holds, observed: rangeText(range, series.unit) + bounds };
}
