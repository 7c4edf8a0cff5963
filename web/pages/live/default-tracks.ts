import type { DeviceLocation } from '../../../shared/model/series.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline, type Headline } from '../../../shared/telemetry/summary.ts';

/** Every part of a card, the card as a whole, or one tile. */
export type TileChoice = 'all' | 'card' | number;

export interface Scope {
  devices: string[];
  tile: TileChoice;
}

const ALWAYS: Headline[] = ['power', 'temperature', 'actualFrequency', 'requestedFrequency'];
/** Counters say these better, where there are any. */
const WITHOUT_COUNTERS: Headline[] = ['utilization', 'memoryUsed'];

export function showsTile(choice: TileChoice, tile: number | null): boolean {
  return choice === 'all' || tile === (choice === 'card' ? null : choice);
}

export function inScope({ devices, tile }: Scope, location: DeviceLocation): boolean {
  return devices.includes(location.device) && showsTile(tile, location.tile);
}

export function telemetryTracks(cards: CardTelemetry[], scope: Scope, hasCounters: boolean): string[] {
  const figures = hasCounters ? ALWAYS : [...ALWAYS, ...WITHOUT_COUNTERS];
  return cards.flatMap((card) =>
    [null, ...card.tiles.map(({ tile }) => tile)]
      .filter((tile) => inScope(scope, { device: card.uuid, tile }))
      .flatMap((tile) => figures.flatMap((figure) => headline(card, tile, figure).series ?? [])),
  );
}
