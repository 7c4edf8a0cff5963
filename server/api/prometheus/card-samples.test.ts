import { expect, test } from 'vitest';
import { cardSamples } from './card-samples.ts';

function utilizationMetrics(limitation) {
  const sensor = {
    kind: 'engine',
    name: 'All engines',
    tile: null,
    readings: { utilization: { value: 3 } },
    limitation,
  };
  const identity = { model: {}, vendor: {}, driver: {}, pciAddress: {} };
  const card = { uuid: 'gpu', identity, status: { state: 'ok' }, tiles: [], absent: {}, sensors: [sensor] };
  return cardSamples(card).flatMap(({ name }) => (name.includes('utilization') ? name : []));
}

test('the utilization of one user’s processes is not given as the device’s', () => {
  expect(utilizationMetrics(undefined)).toEqual(['hw_gpu_utilization_ratio']);
  expect(utilizationMetrics({ reason: 'denied' })).toEqual(['zescope_own_gpu_utilization_ratio']);
});
