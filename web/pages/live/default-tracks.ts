import type { StreamInfo } from '../../../shared/api/metrics.ts';
import type { Pass } from '../../../shared/counters/plan.ts';
import type { Place, Series } from '../../../shared/model/series.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline, type Headline } from '../../../shared/telemetry/summary.ts';

/** Every part of a card, the card as a whole, or one tile. */
export type TileChoice = 'all' | 'card' | number;

export interface Scope {
  devices: string[];
  tile: TileChoice;
}

export interface WantedGroup {
  group: string;
  metrics: string[];
}

const ALWAYS: Headline[] = ['power', 'temperature', 'actualFrequency', 'requestedFrequency'];
/** Counters say these better, where there are any. */
const WITHOUT_COUNTERS: Headline[] = ['utilization', 'memoryUsed'];

export function inScope({ devices, tile }: Scope, location: Place): boolean {
  return devices.includes(location.device) && (tile === 'all' || location.tile === (tile === 'card' ? null : tile));
}

/** What is streaming, then what the other passes left on the timeline. */
export function wantedGroups(streams: StreamInfo[], passes: Pass[]): WantedGroup[] {
  const running = streams.map(({ group, holders }) => ({ group, metrics: holders.flatMap(({ metrics }) => metrics) }));
  const shown = new Set(running.flatMap(({ metrics }) => metrics));
  const planned = passes.flatMap(({ groups }) => groups);
  return [
    ...running,
    ...planned.map(({ name, metrics }) => ({ group: name, metrics: metrics.filter((metric) => !shown.has(metric)) })),
  ];
}

export function counterTracks(series: Series[], scope: Scope, wanted: WantedGroup[]): string[] {
  const plottable = series.filter(
    (one) => one.kind === 'counters' && one.aggregation !== 'none' && inScope(scope, one),
  );
  return wanted.flatMap(({ group, metrics }) => {
    const members = plottable.filter((one) => one.group === group);
    return metrics.flatMap((metric) => members.filter(({ name }) => name === metric).map(({ id }) => id));
  });
}

export function telemetryTracks(cards: CardTelemetry[], scope: Scope, hasCounters: boolean): string[] {
  const figures = hasCounters ? ALWAYS : [...ALWAYS, ...WITHOUT_COUNTERS];
  return cards.flatMap((card) =>
    [null, ...card.tiles.map(({ tile }) => tile)]
      .filter((tile) => inScope(scope, { device: card.uuid, tile }))
      .flatMap((tile) => figures.flatMap((figure) => headline(card, tile, figure).series ?? [])),
  );
}
