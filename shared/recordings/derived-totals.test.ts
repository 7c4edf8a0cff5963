import { expect, test } from 'vitest';
import { derivedTotals } from './derived-totals.ts';

test('a bandwidth and a hit ratio come from the totals of each tile', () => {
  const totals = (tile, seconds) =>
    Object.entries({
      GpuTime: seconds * 1e9,
      GPU_MEMORY_BYTE_READ: 5e9,
      GPU_MEMORY_BYTE_WRITE: 1e9,
      L3_HIT: 9,
      L3_MISS: 1,
    }).map(([name, aggregate]) => ({
      device: 'gpu',
      deviceName: 'GPU',
      tile,
      group: 'G',
      name,
      aggregation: 'sum',
      aggregate,
    }));
  expect(derivedTotals([...totals(0, 2), ...totals(1, 3)])).toMatchObject([
    { tile: 0, name: 'Device memory bandwidth', unit: 'B/s', aggregate: 3e9 },
    { tile: 0, name: 'L3 hit ratio', aggregate: expect.closeTo(90, 9) },
    { tile: 1, name: 'Device memory bandwidth', aggregate: 2e9 },
    { tile: 1, name: 'L3 hit ratio', aggregate: expect.closeTo(90, 9) },
  ]);
});
