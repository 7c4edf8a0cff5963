import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline, type Headline } from '../../../shared/telemetry/summary.ts';
import { deviceTitle, tileSuffix } from '../../core/device-names.ts';

/** A card or one of its tiles. */
export interface CardLocation {
  card: CardTelemetry;
  tile: number | null;
}

/** The card, then its tiles. */
export function locationsOf(card: CardTelemetry): CardLocation[] {
  return [null, ...card.tiles.map(({ tile }) => tile)].map((tile) => ({ card, tile }));
}

export function pathOf({ card, tile }: CardLocation): string[] {
  return ['devices', card.uuid, ...(tile === null ? [] : [String(tile)])];
}

export const locationTitle = ({ card, tile }: CardLocation): string => deviceTitle(card) + tileSuffix(tile);

const CHARTED: Headline[] = [
  'power',
  'temperature',
  'actualFrequency',
  'requestedFrequency',
  'utilization',
  'memoryUsed',
];

/** The series that a location's timeline opens with. A tile is shown its card's where it has none of its own. */
export function chartedSeries({ card, tile }: CardLocation): string[] {
  const seriesAt = (location: number | null, quantity: Headline): string | undefined =>
    headline(card, location, quantity).series;
  const series =
    tile === null
      ? locationsOf(card).flatMap((location) => CHARTED.map((quantity) => seriesAt(location.tile, quantity)))
      : CHARTED.map((quantity) => seriesAt(tile, quantity) ?? seriesAt(null, quantity));
  return series.filter((id) => id !== undefined);
}
