import type { EventSetReading, EventValue } from '../../../shared/api/event-sets.ts';
import { tableId, type Batch, type DeviceLocation, type Table } from '../../../shared/model/series.ts';
import type { Gap } from '../../../shared/model/sink.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { Total, acrossTiles } from './total.ts';

/** A value to report, and the tiles' tables that it is made of. */
export interface Source extends Omit<EventValue, 'value' | 'missing' | 'perSecond' | 'sampledNs'> {
  parts: (DeviceLocation & { group: string })[];
}

/** Totals of what the feed brings from some moment on. */
export class Tally {
  readonly gaps: EventSetReading['gaps'] = { count: 0, ns: 0, droppedReports: 0 };
  readonly #sources: Source[];
  readonly #tableOf: (id: string) => Table | undefined;
  /** By table, then metric. A total is made when its first rows come. */
  readonly #totals = new Map<string, Map<string, Total | undefined>>();

  /** Rows that end by `sinceNs` are left out. */
  constructor(
    sources: Source[],
    tableOf: (id: string) => Table | undefined,
    readonly sinceNs: bigint,
  ) {
    this.#sources = sources;
    this.#tableOf = tableOf;
    for (const { name, parts } of sources) {
      for (const id of parts.map(tableId)) {
        this.#totals.set(id, (this.#totals.get(id) ?? new Map<string, Total | undefined>()).set(name, undefined));
      }
    }
  }

  append({ table, baseNs, endNs, durationNs, columns }: Batch): void {
    const totals = this.#totals.get(table);
    if (!totals) return;
    const since = Number(this.sinceNs - baseNs);
    const first = endNs.findIndex((ns) => ns > since);
    if (first < 0) return;
    this.#tableOf(table)?.columns.forEach((column, position) => {
      if (!totals.has(column.name)) return;
      const total = totals.get(column.name) ?? new Total(column);
      total.add(columns[position].subarray(first), durationNs.subarray(first));
      totals.set(column.name, total);
    });
  }

  gap(gap: Gap): void {
    const covers = ({ device, tile, group }: Source['parts'][number]): boolean =>
      (gap.device ?? device) === device && (gap.tile ?? tile) === tile && (gap.group ?? group) === group;
    if (gap.kind === 'telemetry' || gap.endNs <= this.sinceNs) return;
    if (!this.#sources.some(({ parts }) => parts.some(covers))) return;
    this.gaps.count++;
    this.gaps.ns += Number(gap.endNs - (gap.startNs > this.sinceNs ? gap.startNs : this.sinceNs));
    this.gaps.droppedReports += gap.lostRows ?? 0;
  }

  values(): EventValue[] {
    return this.#sources.map(({ parts, ...about }) => {
      const totals = parts.flatMap((part) => this.#totals.get(tableId(part))?.get(about.name) ?? []);
      const value = totals.length === parts.length ? acrossTiles(totals) : null;
      if (value === null) return { ...about, value, missing: whyMissing(about), perSecond: null, sampledNs: 0 };
      const sampledNs = sumOf(totals, (total) => total.sampledNs) / totals.length;
      const perSecond = about.aggregation === 'sum' ? (Number(value) * 1e9) / sampledNs : null;
      return { ...about, value, perSecond, sampledNs };
    });
  }
}

function whyMissing({ aggregation }: Pick<Source, 'aggregation'>): EventValue['missing'] {
  return aggregation === 'none'
    ? { reason: 'unsupported', message: 'Timestamps, addresses and codes have no total.' }
    : { reason: 'not-sampled', message: 'No report has come yet. The first takes two periods.' };
}
