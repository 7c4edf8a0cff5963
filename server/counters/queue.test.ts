import { expect, test } from 'vitest';
import { endLease, listLeases } from '../../shared/api/devices.ts';
import { listStreams, startStreaming, stopStreaming } from '../../shared/api/metrics.ts';
import { LocalApi } from '../api/local-api.ts';
import { diagnoseCounters } from './diagnosis.ts';
import { rig } from './testing/rig.ts';

function team() {
  const machine = rig('arc');
  const as = (name) => new LocalApi(machine.app, { name, role: 'runner' });
  const leases = async () => (await machine.api.call(listLeases, {})).leases;
  return {
    ...machine,
    as,
    leases,
    ask: (name, event, more = {}) =>
      as(name).call(startStreaming, { device: 0, events: [event], queue: true, ...more }),
    stop: (name) => as(name).call(stopStreaming, { device: 0 }),
    line: async () => (await leases()).map(({ owner, position }) => `${position} ${owner}`),
    open: () => machine.sim.read().totals.flatMap(({ open, group }) => (open ? group : [])),
    stops: async () => (await machine.api.call(listStreams, {})).stops,
  };
}

test('those who queue start by themselves in their order, together where they can share', async () => {
  const { ask, stop, line, open, finish } = team();
  expect((await ask('ada', 'ComputeBasic')).queued).toBe(false);
  expect((await ask('bob', 'VectorEngineStalls')).queued).toBe(true);
  await ask('cy', 'VectorEngineStalls');
  await ask('di', 'MemoryProfile');
  await ask('eve', 'MemoryProfile');
  await ask('bob', 'MemoryProfile');
  await stop('di');
  expect(await line()).toEqual(['0 ada', '1 bob', '2 cy', '3 eve']);
  expect(open()).toEqual(['ComputeBasic']);

  await stop('ada');
  expect([await line(), open()]).toEqual([['0 bob', '0 eve', '1 cy'], ['MemoryProfile']]);
  // Nobody holds and waits at once, or two could wait for each other.
  await ask('bob', 'ComputeBasic');
  expect([await line(), open()]).toEqual([['0 eve', '1 cy', '2 bob'], ['MemoryProfile']]);
  await finish();
});

test('an admin ends one lease, and its owner and a waiter whose turn fails are told why', async () => {
  const { api, as, ask, leases, line, stops, sim } = team();
  await ask('ada', 'ComputeBasic');
  await ask('bob', 'MemoryProfile');
  await ask('cy', 'VectorEngineStalls');
  const [{ id }] = await leases();
  await expect(as('bob').call(endLease, { id })).rejects.toMatchObject({ kind: 'denied' });

  sim.fault('zetMetricStreamerOpen', { fail: 'NOT_AVAILABLE', times: 1 });
  await api.call(endLease, { id });
  expect(await line()).toEqual(['0 cy']);
  expect(await stops()).toMatchObject([
    { owner: 'ada', message: 'Your counters lease was ended by owner.' },
    { owner: 'bob', message: expect.stringMatching(/^Your turn came.*Another program/) },
  ]);
  await expect(api.call(endLease, { id })).rejects.toMatchObject({ kind: 'not-found' });
  await ask('ada', 'ComputeBasic');
  expect(await stops()).toMatchObject([{ owner: 'bob' }]);
});

test('released counters stay free, of the queue, an opening page and the doctor, until someone asks', async () => {
  const { api, app, ask, devices, line, stops, sim, open } = team();
  await ask('ada', 'ComputeBasic');
  await ask('bob', 'MemoryProfile');
  await api.call(stopStreaming, { device: 0, everyone: true });
  await ask('cy', 'ComputeBasic', { yields: true });
  expect(await diagnoseCounters(app, (await devices())[0])).toMatchObject({ reason: 'not-sampled' });
  expect([await line(), open(), sim.read().calls.zetMetricStreamerOpen]).toEqual([[], [], 1]);

  await ask('bob', 'MemoryProfile');
  expect([open(), await stops()]).toEqual([['MemoryProfile'], []]);
});
