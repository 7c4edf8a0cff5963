import { expect, test } from 'vitest';
import {
  createEventSet,
  listEventSets,
  readEventSet,
  startEventSet,
  stopEventSet,
} from '../../../shared/api/event-sets.ts';
import { clearStalls, getStalls, stopStreaming } from '../../../shared/api/metrics.ts';
import { rig } from '../testing/rig.ts';
import { eventSets } from './event-sets.ts';

test('before the first report a value is missing, not zero, and an admin can end the counting', async () => {
  const { api, app } = rig('arc');
  const { id } = await api.call(createEventSet, { events: ['GpuTime', 'ReportReason'], periodNs: 4e9 });
  await api.call(startEventSet, { id });
  expect(() => app.get(eventSets).use(id, { name: 'eve', role: 'runner' }, (set) => set.read())).toThrow('Only owner');
  await api.call(stopStreaming, { device: 0, everyone: true });
  expect(await api.call(readEventSet, { id })).toMatchObject({
    state: 'stopped',
    endedBecause: 'Its lease on the counters was ended.',
    values: [
      { value: null, missing: { reason: 'not-sampled' } },
      { value: null, missing: { reason: 'unsupported' } },
    ],
  });
});

test('a set whose program has gone frees the counters, and is then destroyed', async () => {
  const { api, sim } = rig('arc');
  const { id } = await api.call(createEventSet, { events: ['GpuTime'], idleSeconds: 0.05 });
  await api.call(startEventSet, { id });
  await expect.poll(() => api.call(listEventSets, {})).toEqual({ eventSets: [] });
  expect(sim.read().totals).toMatchObject([{ open: false }]);
});

test('a set has all of its own stall samples, whoever clears the device’s table', async () => {
  const { api, sim } = rig('max');
  const { id } = await api.call(createEventSet, { events: ['EuStallSampling:tile=0'], device: '0' });
  await api.call(startEventSet, { id });
  await expect.poll(async () => (await api.call(getStalls, { device: 0 })).addresses).toBeGreaterThan(0);
  await api.call(clearStalls, { device: 0 });
  await api.call(stopEventSet, { id });
  const { reasons, totals } = await api.call(getStalls, { device: 0, eventSet: id });
  const { sums } = sim.read().totals.find(({ group }) => group === 'EuStallSampling');
  expect(reasons).toContain('SbidStall');
  expect(totals).toEqual(reasons.map((name) => Number(sums[name])));
});
