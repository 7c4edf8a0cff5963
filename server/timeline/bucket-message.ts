import type { Series } from '../../shared/model/series.ts';
import type { Buckets } from '../../shared/model/timeline.ts';
import type { DataMessage } from '../../shared/protocol/messages.ts';

/** Halves the bytes, unless that would change a whole number or lose a value's size. */
function narrowed(values: Float64Array): Float32Array | Float64Array {
  const survives = (value: number): boolean =>
    Number.isInteger(value) ? Math.fround(value) === value : !(Math.abs(value) < 1e-30 || Math.abs(value) > 1e6);
  return values.every(survives) ? new Float32Array(values) : values;
}

export function bucketMessage(source: string, series: Series, buckets: Buckets): DataMessage {
  const { level, first, length, count, sum, weightedSum, durationNs } = buckets;
  const summed = series.aggregation === 'sum';
  const mean = sum.map((total, at) =>
    summed || durationNs[at] === 0 ? total / count[at] : weightedSum[at] / durationNs[at],
  );
  const min = narrowed(buckets.min);
  const max = narrowed(buckets.max);
  return {
    ...{ type: 'buckets', source, series: series.id, level, first, length, min, max },
    mean: min instanceof Float32Array && max instanceof Float32Array ? new Float32Array(mean) : mean,
    ...(summed && {
      perSecond: new Float32Array(sum.map((total, at) => (durationNs[at] > 0 ? (total * 1e9) / durationNs[at] : NaN))),
    }),
  };
}
