// Totals of facts with their labels spelt out, and the ways to add them up.
import { group as groupBy, max, min } from 'd3-array';
import { sumOf } from '../base/numbers.ts';
import { isWork } from '../model/sink.ts';
import type { TraceTrack } from './columns.ts';
import type { CallTotal, Gpu } from './explanation.ts';
import type { Catalogue, Label, Total } from './facts.ts';

type Named = Total & Record<'tag' | 'name' | 'operator' | 'shapes' | 'range', string>;
export type SpanSum = Named & { track: TraceTrack };
export type GpuSum = Named & { type: Label['type']; gpu: Gpu };

export interface Sums {
  spans: SpanSum[];
  gpuTime: GpuSum[];
}

export function sumsOf({ labels, names, tracks, gpus }: Catalogue, totals: Iterable<Total>): Sums {
  const sums: Sums = { spans: [], gpuTime: [] };
  for (const total of totals) {
    const { type, owner, tag, name, operator, shapes, range } = labels[total.label];
    if (type === 'queued') continue;
    // Spreading would cost several times as much, and a trace can have thousands of labels.
    const named = Object.assign(
      { tag, name: names[name], operator: names[operator], shapes: names[shapes], range: names[range] },
      total,
    );
    if (type === 'span') sums.spans.push(Object.assign(named, { track: tracks[owner] }));
    else sums.gpuTime.push(Object.assign(named, { type, gpu: gpus[owner] }));
  }
  return sums;
}

export const timeOf = (sums: Total[]): number => sumOf(sums, ({ totalNs }) => totalNs);
export const countOf = (sums: Total[]): number => sumOf(sums, ({ count }) => count);
export const ofType = (sums: GpuSum[], ...types: Label['type'][]): GpuSum[] =>
  sums.filter(({ type }) => types.includes(type));
export const workIn = (spans: SpanSum[]): SpanSum[] => spans.filter(({ track }) => isWork(track));

/** Groups sums by a key, the longest group first. */
export function longestFirst<Sum extends Total, Key extends string>(
  sums: Sum[],
  keyOf: (sum: Sum) => Key,
): [Key, Sum[]][] {
  return [...groupBy(sums, keyOf)]
    .map((group) => ({ group, ns: timeOf(group[1]) }))
    .sort((a, b) => b.ns - a.ns || (a.group[0] < b.group[0] ? -1 : 1))
    .map(({ group }) => group);
}

export function callTotals(sums: SpanSum[]): CallTotal[] {
  return longestFirst(sums, ({ name }) => name).map(([name, own]) => {
    const [calls, totalNs] = [countOf(own), timeOf(own)];
    const [minNs, maxNs] = [min(own, (sum) => sum.minNs)!, max(own, (sum) => sum.maxNs)!];
    return { name, calls, totalNs, meanNs: totalNs / calls, minNs, maxNs };
  });
}
