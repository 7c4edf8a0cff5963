// Each kernel's counters, group by group, from the rows of queries or from shared-out samples.
import { group as groupBy } from 'd3-array';
import { PER_KERNEL } from '../../../shared/api/tracing.ts';
import { remember } from '../../../shared/base/remember.ts';
import { plainName } from '../../../shared/counters/near-matches.ts';
import { tableId, type Column, type Series } from '../../../shared/model/series.ts';
import { durationColumn, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
import type { KernelCounters, KernelSummary, Summary } from '../../../shared/recordings/summary.ts';
import { familyOf } from '../../../shared/verdict/counters/hardware.ts';
import type { CounterPass } from '../../../shared/verdict/counters/pass.ts';
import { kindOfCommand } from '../formats/import/columns.ts';
import { detached } from '../formats/text/text-file.ts';

/** Whether a verdict can be made from these. */
export const areIntelCounters = (columns: Pick<Column, 'name'>[]): boolean =>
  familyOf(columns.map(({ name }) => plainName(name))) !== undefined;

interface Sums {
  launches: number;
  totals: Float64Array;
  /** The rows that have a count, or the time of those that have a gauge. */
  weights: Float64Array;
}

export class QueriedPasses {
  readonly #sheets: { sheet: Sheet; kernels: Map<string, Sums> }[] = [];

  /** Undefined for a sheet of another kind. */
  sheet(sheet: Sheet): ((row: SheetRow) => void) | undefined {
    if (sheet.kind !== 'per-kernel' || !areIntelCounters(sheet.columns)) return undefined;
    const kernels = new Map<string, Sums>();
    this.#sheets.push({ sheet, kernels });
    const { length } = sheet.columns;
    const duration = durationColumn(sheet);
    const isGauge = sheet.columns.map(({ aggregation }) => aggregation === 'mean');
    return ({ kernel, values }) => {
      const sums =
        kernels.get(kernel) ??
        remember(kernels, detached(kernel), () => ({
          launches: 0,
          totals: new Float64Array(length),
          weights: new Float64Array(length),
        }));
      sums.launches++;
      for (let at = 0; at < length; at++) {
        const weight = isGauge[at] ? values[duration] || 1 : 1;
        if (!Number.isFinite(values[at])) continue;
        sums.totals[at] += values[at] * weight;
        sums.weights[at] += weight;
      }
    };
  }

  addTo(kernel: KernelSummary): Summary['kernels'][number] {
    const passes = kindOfCommand(kernel.name) === 'kernel' ? this.#of(kernel.name) : [];
    return passes.length > 0 ? { ...kernel, passes } : kernel;
  }

  #of(kernel: string): CounterPass[] {
    return this.#sheets.flatMap(({ sheet: { group, device, deviceName, tile, columns }, kernels }) => {
      const sums = kernels.get(kernel);
      if (!sums) return [];
      const { launches, totals, weights } = sums;
      const counters = columns.flatMap(({ name, aggregation }, at) => {
        if (weights[at] === 0 || (aggregation !== 'sum' && aggregation !== 'mean')) return [];
        return [[name, totals[at] / (aggregation === 'sum' ? weights[at] / launches : weights[at])] as const];
      });
      return { group, device, deviceName, tile, launches, counters: Object.fromEntries(counters) };
    });
  }
}

/** Gives the passes of one of the `kernels` that come with these columns. */
export function sampledPasses(
  columns: KernelCounters['columns'],
  series: Series[],
): (kernel: KernelCounters['kernels'][number]) => CounterPass[] {
  const byId = new Map(series.map((each) => [each.id, each]));
  const placed = columns.map(({ id }, at) => ({ ...byId.get(id)!, at }));
  const tables = [...groupBy(placed, tableId).values()].filter(areIntelCounters);
  return ({ values, calls, totalNs, countedNs }) =>
    tables.flatMap((own) => {
      const counters = own.flatMap(({ name, at }) => (values[at] === null ? [] : [[name, values[at]] as const]));
      if (counters.length === 0) return [];
      const { group, device, deviceName, tile, periodNs } = own[0];
      // A group that was counted for part of the time saw only that part of the launches.
      const launches = (calls * countedNs[tableId(own[0])]) / totalNs;
      const isSampled = periodNs !== null && !group.endsWith(PER_KERNEL);
      return {
        group,
        device,
        deviceName,
        tile,
        launches,
        ...(isSampled && { periodNs }),
        counters: Object.fromEntries(counters),
      };
    });
}
