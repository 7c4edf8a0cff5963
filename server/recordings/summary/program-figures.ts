// What the summary of a recorded program has that others lack.
import { seriesId, tableId, type Batch, type Table } from '../../../shared/model/series.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import { clamp, sumOf } from '../../../shared/base/numbers.ts';
import type { ContentSummary, DeviceEnergy, SeriesSummary, Summary } from '../../../shared/recordings/summary.ts';
import { quantities, seriesName } from '../../../shared/telemetry/quantities.ts';
import { headlines } from '../../../shared/telemetry/summary.ts';
import { kernelCounters } from './kernel-counters.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';

/** No sample of energy is longer than this. */
const EDGE_NS = 10e9;

/** By series: the share of the first and last samples' energy that lies before and after the program. */
function energyOutside(timeline: TimelineReader, ranNs: number): Map<string, number> {
  const outside = new Map<string, number>();
  const tables = new Map<string, Table>();
  const addUp = (range: TimeRange, outsideNs: (startNs: number, endNs: number) => number): void => {
    const append = ({ table: id, endNs, durationNs, columns }: Batch): void => {
      const table = tables.get(id)!;
      table.columns.forEach(({ name, unit }, position) => {
        if (unit !== quantities.energy.unit) return;
        const shareOf = (row: number): number =>
          clamp(outsideNs(endNs[row] - durationNs[row], endNs[row]) / durationNs[row], 0, 1);
        const joules = sumOf(endNs.keys(), (row) => Number(columns[position][row]) * shareOf(row) || 0);
        outside.set(seriesId(table, name), (outside.get(seriesId(table, name)) ?? 0) + joules);
      });
    };
    const declare = (table: Table): void => void tables.set(tableId(table), table);
    timeline.replayRows({ declare, append }, range, ({ kind }) => kind === 'telemetry');
  };
  addUp({ ...ALL_TIME, endNs: EDGE_NS }, (startNs) => -startNs);
  addUp({ ...ALL_TIME, startNs: ranNs }, (_, endNs) => endNs - ranNs);
  return outside;
}

/** A card's power domains overlap, so its energy is that of the widest. Only tiles' add up. */
function energyOf(series: SeriesSummary[], outside: Map<string, number>): DeviceEnergy[] {
  const [, ...domains] = headlines.energy;
  return [...new Set(series.map(({ device }) => device))].flatMap((device) => {
    const measured = series.filter((each) => each.device === device && each.aggregate !== null);
    const parts = domains
      .map((domain) => measured.filter(({ name }) => name === seriesName(domain, 'energy')))
      .flatMap((found) => [found.filter(({ tile }) => tile === null), found])
      .find((found) => found.length > 0);
    if (!parts) return [];
    const joules = sumOf(parts, (part) => Number(part.aggregate) - (outside.get(seriesId(part, part.name)) ?? 0));
    return { device, deviceName: parts[0].deviceName, joules };
  });
}

function detailedKernels(timeline: TimelineReader, range?: TimeRange): Summary['kernels'] {
  const { columns, kernels } = kernelCounters(timeline, range);
  const allNs = sumOf(kernels, ({ totalNs }) => totalNs);
  return kernels.map(({ values, ...kernel }) => ({
    ...kernel,
    share: kernel.totalNs / allNs,
    counters: Object.fromEntries(columns.map(({ name }, at) => [name, values[at]])),
  }));
}

export function programFigures(
  { series, kernels }: ContentSummary,
  timeline: TimelineReader,
  { range, ranNs }: { range?: TimeRange; ranNs?: number },
): Pick<Summary, 'energy' | 'kernels'> {
  const energy = range || ranNs === undefined ? undefined : energyOf(series, energyOutside(timeline, ranNs));
  return { energy, kernels: kernels.length > 0 ? detailedKernels(timeline, range) : [] };
}
