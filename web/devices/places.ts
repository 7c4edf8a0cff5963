import type { Device } from '../../shared/model/device.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import { headline, type Headline } from '../../shared/telemetry/summary.ts';

/** A card or one of its tiles. */
export interface CardPlace {
  card: CardTelemetry;
  tile: number | null;
}

/** The card, then its tiles. */
export function placesOf(card: CardTelemetry): CardPlace[] {
  return [null, ...card.tiles.map(({ tile }) => tile)].map((tile) => ({ card, tile }));
}

export function pathOf({ card, tile }: CardPlace): string[] {
  return ['devices', card.uuid, ...(tile === null ? [] : [String(tile)])];
}

/** With the index that `--device` takes, which also tells cards of one model apart. */
export function cardTitle({ uuid, name }: CardTelemetry, devices: Device[]): string {
  const index = devices.find((device) => device.uuid === uuid)?.index;
  return index === undefined ? name : `${index}: ${name}`;
}

export function placeTitle({ card, tile }: CardPlace, devices: Device[]): string {
  return cardTitle(card, devices) + (tile === null ? '' : `, tile ${tile}`);
}

const CHARTED: Headline[] = [
  'power',
  'temperature',
  'actualFrequency',
  'requestedFrequency',
  'utilization',
  'memoryUsed',
];

/** The series that a place's timeline opens with. A tile is shown its card's where it has none of its own. */
export function chartedSeries({ card, tile }: CardPlace): string[] {
  const seriesAt = (place: number | null, quantity: Headline): string | undefined =>
    headline(card, place, quantity).series;
  const series =
    tile === null
      ? placesOf(card).flatMap((place) => CHARTED.map((quantity) => seriesAt(place.tile, quantity)))
      : CHARTED.map((quantity) => seriesAt(tile, quantity) ?? seriesAt(null, quantity));
  return series.filter((id) => id !== undefined);
}
