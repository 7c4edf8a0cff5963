import { expect, test } from 'vitest';
import { seriesOf } from '../../../shared/model/series.ts';
import { openingSeries } from './opening-series.ts';

const columns = [{ name: 'GpuBusy', unit: '%', aggregation: 'mean' }];
const series = ['first', 'second'].flatMap((device) =>
  seriesOf({ device, tile: null, group: 'ComputeBasic', kind: 'counters', periodNs: 1e6, columns }),
);

test('a recording opens on what was watched, unless it holds none of that', () => {
  for (const id of ['second/-/ComputeBasic/GpuBusy', 'second/-/*/GpuBusy'])
    expect(openingSeries({ series }, [id])).toEqual([id]);
  expect(openingSeries({ series }, ['third/-/*/GpuBusy'])).toEqual([
    'first/-/ComputeBasic/GpuBusy',
    'second/-/ComputeBasic/GpuBusy',
  ]);
});
