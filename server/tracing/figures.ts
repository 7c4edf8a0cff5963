// What the summary of a recorded program has that others lack.
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { ContentSummary, DeviceEnergy, SeriesSummary, Summary } from '../../shared/recordings/summary.ts';
import { seriesName } from '../../shared/telemetry/quantities.ts';
import { headlines } from '../../shared/telemetry/summary.ts';
import { kernelCounters } from '../recordings/kernel-counters.ts';
import type { TimelineReader } from '../storage/reader.ts';

/** A card's power domains overlap, so its energy is that of the widest. Only tiles' add up. */
function energyOf(series: SeriesSummary[]): DeviceEnergy[] {
  const [, ...domains] = headlines.energy;
  return [...new Set(series.map(({ device }) => device))].flatMap((device) => {
    const measured = series.filter((each) => each.device === device && each.aggregate !== null);
    const parts = domains
      .map((domain) => measured.filter(({ name }) => name === seriesName(domain, 'energy')))
      .flatMap((found) => [found.filter(({ tile }) => tile === null), found])
      .find((found) => found.length > 0);
    if (!parts) return [];
    const joules = parts.reduce((sum, { aggregate }) => sum + Number(aggregate), 0);
    return { device, deviceName: parts[0].deviceName, joules };
  });
}

function detailedKernels(timeline: TimelineReader, range?: TimeRange): Summary['kernels'] {
  const { columns, kernels } = kernelCounters(timeline, range);
  const allNs = kernels.reduce((sum, { totalNs }) => sum + totalNs, 0);
  return kernels.map(({ values, ...kernel }) => ({
    ...kernel,
    share: kernel.totalNs / allNs,
    counters: Object.fromEntries(columns.map(({ name }, at) => [name, values[at]])),
  }));
}

export function programFigures(
  { series, kernels }: ContentSummary,
  timeline: TimelineReader,
  range?: TimeRange,
): Pick<Summary, 'energy' | 'kernels'> {
  return { energy: energyOf(series), kernels: kernels.length > 0 ? detailedKernels(timeline, range) : [] };
}
