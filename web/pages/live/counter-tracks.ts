// The tracks of counters depend on their names alone: not on what streams now, or on the group that supplied them.
import { attempt } from '../../../shared/base/errors.ts';
import { metricsOf } from '../../../shared/counters/catalogue.ts';
import { resolveEvents, type Need, type Scope } from '../../../shared/counters/needs.ts';
import type { Pass } from '../../../shared/counters/plan.ts';
import { isLimitBand, tableId, type Series } from '../../../shared/model/series.ts';
import { showsTile, type TileChoice } from './default-tracks.ts';

/** A counter, a group or a preset as the user named it, with what it means on each device. */
export interface Wanted {
  name: string;
  needs: Need[];
}

/** Leaves out those that no device has, which the picker reports. */
export function resolveWanted(names: string[], scope: Scope): Wanted[] {
  return names.flatMap((name) => attempt(() => ({ name, needs: resolveEvents([name], scope) })) ?? []);
}

export function counterTracks(wanted: Wanted[], series: Series[], tiles: TileChoice): string[] {
  const plottable = series.filter(
    ({ kind, aggregation, tile }) => kind === 'counters' && aggregation !== 'none' && showsTile(tiles, tile),
  );
  return wanted
    .flatMap(({ needs }) => needs)
    .flatMap(({ catalogue, tile, metrics }) => {
      const here = plottable.filter((one) => one.device === catalogue.device && (tile === null || one.tile === tile));
      return metrics.flatMap((metric) => here.filter(({ name }) => name === metric).map(({ id }) => id));
    });
}

/** The tracks, after the band of each group that they come from. */
export function withLimitBands(tracks: string[], series: Series[]): string[] {
  const shown = new Set(tracks);
  const tables = new Set(series.filter(({ id }) => shown.has(id)).map(tableId));
  return [...series.filter((one) => isLimitBand(one) && tables.has(tableId(one))).map(({ id }) => id), ...tracks];
}

function isPlottable({ catalogue, groups, metrics }: Need): boolean {
  return metricsOf(catalogue, groups[0]).some(
    ({ name, aggregation }) => metrics.includes(name) && aggregation !== 'none',
  );
}

function isIn({ groups }: Pass, need: Need): boolean {
  return groups.some(({ metrics }) => need.metrics.every((metric) => metrics.includes(metric)));
}

/** Why some counters have no track, as the end of a sentence. Undefined if their first samples are on their way. */
export function whyNoTrack(
  { needs }: Wanted,
  { tiles, passes, runningPass }: { tiles: TileChoice; passes: Pass[]; runningPass: number | 'stopped' },
): string | undefined {
  if (!needs.some(isPlottable)) return 'a timestamp, an address or a code cannot be drawn';
  if (needs.every(({ tile }) => tile !== null && !showsTile(tiles, tile)))
    return `tile ${needs[0].tile} is not in view`;
  if (runningPass === 'stopped') return 'it is not being streamed';
  const pass = passes.findIndex((each) => isIn(each, needs[0]));
  return runningPass >= 0 && pass >= 0 && pass !== runningPass ? `pass ${pass + 1} has not run yet` : undefined;
}
