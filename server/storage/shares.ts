import * as z from 'zod';
import { remember } from '../../shared/base/remember.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { Share } from './attribution.ts';
import { readDescription } from './descriptions.ts';

/** JSON has null for what is not finite. */
const number = z.number().nullable();
const schema = z.object({
  slice: z.tuple([z.number(), z.number()]),
  series: z.array(z.string()),
  kernels: z.array(
    z.object({
      name: z.string(),
      overlaps: z.boolean(),
      isBrief: z.boolean(),
      code: z
        .record(
          z.string(),
          number.transform((value) => value ?? NaN),
        )
        .optional(),
      countedNs: z.record(z.string(), z.number()),
      totals: z.array(number),
      ns: z.array(number),
    }),
  ),
});

/** Kernels' shares of the rows that end in a slice of time. Its own range is the time that those rows cover. */
export class Shares implements TimeRange {
  startNs = Infinity;
  endNs = -Infinity;
  readonly byName = new Map<string, Share>();

  constructor(readonly slice: TimeRange = { startNs: 0, endNs: 0 }) {}

  static parse(json: string): Shares {
    const { slice, series, kernels } = readDescription(schema, json);
    const shares = new Shares({ startNs: slice[0], endNs: slice[1] });
    for (const { name, totals, ns, ...share } of kernels) {
      const sums = series.map((id, at) => [id, { total: totals[at] ?? NaN, ns: ns[at] ?? 0 }] as const);
      shares.byName.set(name, { ...share, sums: new Map(sums.filter(([, sum]) => sum.ns > 0)) });
    }
    return shares;
  }

  of(name: string, code: () => Share['code']): Share {
    return remember(this.byName, name, () => {
      return { overlaps: false, isBrief: false, code: code(), countedNs: {}, sums: new Map() };
    });
  }

  cover({ startNs, endNs }: TimeRange): void {
    this.startNs = Math.min(this.startNs, startNs);
    this.endNs = Math.max(this.endNs, endNs);
  }

  merge(more: Shares): void {
    this.cover(more);
    for (const [name, { overlaps, isBrief, code, countedNs, sums }] of more.byName) {
      const share = this.of(name, () => code);
      share.overlaps ||= overlaps;
      share.isBrief ||= isBrief;
      for (const [table, ns] of Object.entries(countedNs)) share.countedNs[table] = (share.countedNs[table] ?? 0) + ns;
      for (const [series, { total, ns }] of sums) {
        const sum = remember(share.sums, series, () => ({ total: 0, ns: 0 }));
        sum.total += total;
        sum.ns += ns;
      }
    }
  }

  toJSON(): object {
    const series = [...new Set([...this.byName.values()].flatMap(({ sums }) => [...sums.keys()]))];
    const kernels = [...this.byName].map(([name, { sums, ...share }]) => {
      const own = series.map((id) => sums.get(id));
      return { name, ...share, totals: own.map((sum) => sum?.total ?? 0), ns: own.map((sum) => sum?.ns ?? 0) };
    });
    return { slice: [this.slice.startNs, this.slice.endNs], series, kernels };
  }
}
