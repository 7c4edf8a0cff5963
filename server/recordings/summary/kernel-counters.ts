// The kernels of a range, each with its share of the counters.
import type { Series } from '../../../shared/model/series.ts';
import type { KernelCounters } from '../../../shared/recordings/summary.ts';
import { callTotals, sumsOf, workIn } from '../../../shared/trace/sums.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';

const OVERLAPS = 'Runs beside other kernels, and shares their samples.';
const BRIEF = 'Is shorter than a sample, so its counters are estimates.';

/** A series' name, with as much of its location as tells it from the others of that name. */
function distinctName({ name, device, deviceName, tile, group }: Series, all: Series[]): string {
  const namesakes = all.filter((other) => other.name === name);
  const strangers = namesakes.filter((other) => other.device !== device);
  const location = [
    strangers.length > 0 && (strangers.some((other) => other.deviceName === deviceName) ? device : deviceName),
    tile !== null && namesakes.length > 1 && `tile ${tile}`,
    namesakes.some((other) => other.group !== group) && group,
  ].filter(Boolean);
  return location.length > 0 ? `${name} (${location.join(', ')})` : name;
}

/** A launch that crosses an edge of the range counts with the part inside. */
export function kernelCounters(timeline: TimelineReader, range = ALL_TIME): KernelCounters {
  const { catalogue, totals } = timeline.facts().totals({ ...range, cutsSpans: true });
  const shares = timeline.kernelShares(range);
  const measured = new Set([...shares.values()].flatMap(({ sums }) => [...sums.keys()]));
  const series = timeline.index().series.filter(({ id }) => measured.has(id));
  return {
    columns: series.map((each) => ({ id: each.id, unit: each.unit, name: distinctName(each, series) })),
    kernels: callTotals(workIn(sumsOf(catalogue, totals).spans)).map((total) => {
      const { sums, overlaps, isBrief, countedNs = {}, code } = shares.get(total.name) ?? {};
      const values = series.map(({ id, aggregation }) => {
        const sum = sums?.get(id);
        return sum ? sum.total / (aggregation === 'sum' ? 1 : sum.ns) : null;
      });
      return {
        ...total,
        values,
        caveats: [...(isBrief ? [BRIEF] : []), ...(overlaps ? [OVERLAPS] : [])],
        countedNs,
        code,
      };
    }),
  };
}
