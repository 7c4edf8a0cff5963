// What the summary of a recorded program has that others lack.
import { sumsOf, workIn } from '../../../shared/trace/sums.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { ContentSummary, Summary } from '../../../shared/recordings/summary.ts';
import { withSampledPasses } from './sampled-kernels.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import type { Energy } from '../../storage/energy.ts';
import { kernelCounters } from './kernel-counters.ts';

/** By name: what the card used while each ran. */
function kernelEnergy(timeline: TimelineReader, energy: Energy, range: TimeRange): Map<string, number> {
  const byName = new Map<string, number>();
  if (energy.cards.length === 0) return byName;
  const { catalogue, totals } = timeline.facts().totals(range, energy.joulesOf);
  for (const { name, joules } of workIn(sumsOf(catalogue, totals).spans))
    if (!Number.isNaN(joules)) byName.set(name, (byName.get(name) ?? 0) + joules);
  return byName;
}

function detailedKernels(timeline: TimelineReader, energy: Energy, range = ALL_TIME): Summary['kernels'] {
  const counted = kernelCounters(timeline, range);
  const { columns, kernels } = counted;
  const allNs = sumOf(kernels, ({ totalNs }) => totalNs);
  const joules = kernelEnergy(timeline, energy, range);
  const detailed = kernels.map(({ values, countedNs, code, ...kernel }) => ({
    ...kernel,
    share: kernel.totalNs / allNs,
    joules: joules.get(kernel.name),
    counters: Object.fromEntries(columns.map(({ name }, at) => [name, values[at]])),
  }));
  return withSampledPasses(detailed, timeline, counted);
}

export function programFigures(
  { kernels }: ContentSummary,
  timeline: TimelineReader,
  { range, ranNs }: { range?: TimeRange; ranNs?: number },
): Pick<Summary, 'energy' | 'kernels'> {
  const energy = timeline.energy();
  const used = (endNs: number): Summary['energy'] =>
    energy.cards.map((card) => ({ ...card, joules: energy.joules(card.device, { startNs: 0, endNs }) ?? 0 }));
  return {
    energy: range || ranNs === undefined ? undefined : used(ranNs),
    kernels: kernels.length > 0 ? detailedKernels(timeline, energy, range) : [],
  };
}
