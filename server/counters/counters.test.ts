import { expect, test } from 'vitest';
import { leasesTopic } from '../../shared/api/devices.ts';
import { startStreaming, stopStreaming, streamsTopic } from '../../shared/api/metrics.ts';
import { feed } from '../live/feed.ts';
import { topics } from '../app/topics.ts';
import { counters } from './counters.ts';
import { startCounters } from './start.ts';
import { rig } from './testing/rig.ts';

const running = ({ app }) =>
  app
    .get(topics)
    .read(streamsTopic)
    .map(({ tile, group }) => [tile, group]);

test('compatible requests share a streamer at the shortest period, and a conflicting one is told who holds it', async () => {
  const machine = rig('arc');
  const ada = await machine.stream(['MemoryProfile']);
  const bob = await machine.stream(['GPU_MEMORY_BYTE_READ'], { owner: 'bob', periodNs: 5_000_000 });
  expect(bob.info).toMatchObject({ group: 'MemoryProfile', requestedPeriodNs: 1_000_000, holders: { length: 2 } });
  expect(machine.sim.read().calls.zetMetricStreamerOpen).toBe(1);
  expect(machine.app.get(topics).read(leasesTopic)).toMatchObject([
    { owner: 'ada', position: 0 },
    { owner: 'bob', position: 0 },
  ]);

  for (const event of ['XVE_STALL_SBID', 'MertBasic']) {
    await expect(machine.stream([event], { owner: 'eve' })).rejects.toMatchObject({
      kind: 'conflict',
      message: expect.stringContaining('held by ada for a test (MemoryProfile) and bob'),
    });
  }
  await ada.release();
  expect(bob.streams()).toMatchObject([{ requestedPeriodNs: 5_000_000, state: 'running' }]);
  await bob.release();
  expect(machine.app.get(topics).read(leasesTopic)).toEqual([]);
  expect(machine.sim.read().handles.streamer).toBeUndefined();
});

test('a selection replaces the last, and stays if the next is refused', async () => {
  const machine = rig('max');
  const select = (...events) => machine.api.call(startStreaming, { device: 0, events });
  await select('ComputeBasic');
  await select('MemoryProfile:tile=0', 'XVE_STALL_SBID:tile=1');
  const split = [
    [0, 'MemoryProfile'],
    [1, 'VectorEngineStalls'],
  ];
  expect(running(machine)).toEqual(split);

  await expect(select('MemoryProfile', 'XVE_STALL_SBID')).rejects.toThrow('take 2 passes');
  machine.sim.fault('zetMetricStreamerOpen', { fail: 'NOT_AVAILABLE', times: 1 });
  await expect(select('ComputeBasic')).rejects.toThrow('Another program');
  expect(running(machine)).toEqual(split);
  expect(machine.sim.read().handles.streamer).toBe(2);

  await machine.api.call(stopStreaming, { device: 'all' });
  expect(running(machine)).toEqual([]);
  await machine.finish();
});

test('the overview runs unasked, and gives way to anyone for as long as they need', async () => {
  const machine = rig('arc');
  await startCounters(machine.app);
  expect(running(machine)).toEqual([[null, 'ComputeBasic']]);
  const other = await machine.stream(['MemoryProfile']);
  expect(running(machine)).toEqual([[null, 'MemoryProfile']]);
  await other.release();
  expect(running(machine)).toEqual([[null, 'ComputeBasic']]);
  await machine.api.call(stopStreaming, { device: 0 });
  expect(running(machine)).toEqual([]);
});

test('streaming pauses for queries, and resumes after a labelled gap even if they fail', async () => {
  const machine = rig('arc');
  const stream = await machine.stream(['ComputeBasic']);
  const queries = machine.app
    .get(counters)
    .whilePaused(stream.info.device, { owner: 'bob', purpose: 'queries' }, () => {
      expect(machine.sim.read().handles.streamer).toBeUndefined();
      expect(stream.streams()[0].state).toBe('paused');
      expect(machine.app.get(topics).read(leasesTopic)).toMatchObject([{ owner: 'bob' }, { owner: 'ada' }]);
      // The first try to resume finds the hardware still taken.
      machine.sim.fault('zetMetricStreamerOpen', { fail: 'NOT_AVAILABLE', times: 1 });
      throw new Error('The kernel crashed');
    });
  await expect(queries).rejects.toThrow('The kernel crashed');
  await stream.rows.grows();
  expect(machine.gaps).toMatchObject([{ reason: 'paused', message: 'Paused for queries', group: 'ComputeBasic' }]);
  await machine.finish();
});

test('a stream that a page starts unasked displaces nobody, and ends when the last page closes', async () => {
  const machine = rig('arc');
  const leave = machine.app.get(feed).watch();
  const other = await machine.stream(['MemoryProfile']);
  await machine.api.call(startStreaming, { device: 0, events: ['ComputeBasic'], yields: true });
  expect(running(machine)).toEqual([[null, 'MemoryProfile']]);
  await other.release();
  expect(running(machine)).toEqual([[null, 'ComputeBasic']]);
  leave();
  await expect.poll(() => running(machine)).toEqual([]);
});
