import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline, type Headline } from '../../../shared/telemetry/summary.ts';
import { deviceTitle, tileSuffix } from '../../core/device-names.ts';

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

export const placeTitle = ({ card, tile }: CardPlace): string => deviceTitle(card) + tileSuffix(tile);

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
