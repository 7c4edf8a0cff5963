import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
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
