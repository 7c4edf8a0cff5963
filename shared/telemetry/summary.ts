import type { Missing, Reading } from '../model/reading.ts';
import { seriesId } from '../model/series.ts';
import { quantities, sensorGroups, seriesName, type Quantity, type SensorKind } from './quantities.ts';
import type { CardTelemetry, KernelSource, Sensor } from './state.ts';

/** For each headline figure: the kind of sensor that gives it, and the names to prefer, best first. */
export const headlines = {
  actualFrequency: ['frequency', 'GPU'],
  requestedFrequency: ['frequency', 'GPU'],
  throttleReasons: ['frequency', 'GPU'],
  // A card's domains overlap, so its power is one of them and never their sum.
  power: ['power', 'Card', 'Package', 'Tile'],
  energy: ['power', 'Card', 'Package', 'Tile'],
  temperature: ['temperature', 'GPU', 'Hottest'],
  utilization: [
    'engine',
    // One busy engine among seven idle ones is a busy GPU.
    'Busiest engines',
    'All engines',
    'Compute engines',
    'Render and compute engines',
    'Render engines',
    'Render engine',
  ],
  memoryUsed: ['memory'],
  memorySize: ['memory'],
} satisfies Partial<Record<Quantity, [SensorKind, ...string[]]>>;

export type Headline = keyof typeof headlines;

export interface Figure {
  reading: Reading<number>;
  /** The id of its series on the timeline, where it has one. */
  series?: string;
  source?: KernelSource;
  limitation?: Missing;
}

function sensorSeriesId(device: string, sensor: Sensor, quantity: Quantity): string {
  return seriesId({ device, tile: sensor.tile, group: sensorGroups[sensor.kind] }, seriesName(sensor.name, quantity));
}

function noSensor(card: CardTelemetry, tile: number | null, kind: SensorKind): Missing {
  if (card.status.state === 'lost') return { reason: 'failed', message: card.status.message };
  const message = tile === null ? 'It is reported for each tile.' : 'It is not reported for this tile.';
  return card.absent[kind] ?? { reason: 'unsupported', message };
}

/** The one figure that stands for a tile, or for the card when `tile` is null. A tile never borrows the card's. */
export function headline(card: CardTelemetry, tile: number | null, quantity: Headline): Figure {
  const [kind, ...preferred]: [SensorKind, ...string[]] = headlines[quantity];
  const rank = ({ name }: Sensor): number => (preferred.includes(name) ? preferred.indexOf(name) : preferred.length);
  const sensors = card.sensors
    .filter((sensor) => sensor.kind === kind && sensor.tile === tile)
    .sort((a, b) => rank(a) - rank(b));
  const offered = (sensor: Sensor): boolean => sensor.readings[quantity]?.missing?.reason !== 'unsupported';
  const sensor = sensors.filter(({ name }) => preferred.includes(name)).find(offered) ?? sensors.at(0);
  const reading = sensor?.readings[quantity];
  if (!sensor || !reading) return { reading: { missing: noSensor(card, tile, kind) } };
  const series = quantities[quantity].series && sensorSeriesId(card.uuid, sensor, quantity);
  return { reading, series, source: sensor.sources?.[quantity], limitation: sensor.limitation };
}

const CHARTED: Headline[] = [
  'power',
  'temperature',
  'actualFrequency',
  'requestedFrequency',
  'utilization',
  'memoryUsed',
];

/** The series that a location's timeline opens with. A tile is shown its card's where it has none of its own. */
export function chartedSeries(card: CardTelemetry, tile: number | null): string[] {
  const seriesAt = (location: number | null, quantity: Headline): string | undefined =>
    headline(card, location, quantity).series;
  const series =
    tile === null
      ? [null, ...card.tiles.map((each) => each.tile)].flatMap((location) =>
          CHARTED.map((quantity) => seriesAt(location, quantity)),
        )
      : CHARTED.map((quantity) => seriesAt(tile, quantity) ?? seriesAt(null, quantity));
  return series.filter((id) => id !== undefined);
}
