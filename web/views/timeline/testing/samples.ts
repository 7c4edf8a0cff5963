import type { Series } from '../../../../shared/model/series.ts';
import type { BucketCache } from '../bucket-cache.ts';

export const seriesWith = (fields = {}): Series => ({
  ...{ id: 'power', name: 'Power', unit: 'W', type: 'f64', aggregation: 'mean', device: 'card', deviceName: 'Card' },
  ...{ tile: null, group: 'Power', kind: 'telemetry', provenance: 'measured', periodNs: 1, ...fields },
});

/** One sample in each bucket that has a value. */
export function cacheOf(values: (number | null)[], { level = 0, first = 0 } = {}): BucketCache {
  const column = () => Float64Array.from(values, (value) => value ?? NaN);
  return { level, first, length: values.length, min: column(), max: column(), mean: column(), perSecond: column() };
}

export const spanWith = (fields) => ({
  device: 'card',
  tile: null,
  kind: 'kernel',
  name: 'gemm',
  provenance: 'measured',
  track: 'kernels',
  count: 1,
  ...fields,
});

export const gapWith = (fields) => ({
  device: 'card',
  tile: null,
  group: null,
  kind: null,
  reason: 'dropped',
  message: 'Lost.',
  ...fields,
});
