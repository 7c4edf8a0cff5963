import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeLoaders } from '../../../devices/simulator/testing/test-simulator.ts';
import { rig } from '../../../counters/testing/rig.ts';
import { levelZeroCards } from './cards.ts';

test.each([
  [
    'a read fails',
    (sim) => sim.fault('zetMetricStreamerReadData', { fail: 'UNKNOWN', times: 1 }),
    'restart',
    'UNKNOWN',
  ],
  [
    'the driver crashes',
    (sim) => sim.fault('zetMetricStreamerReadData', { does: 'crash', times: 1 }),
    'restart',
    'crashed',
  ],
  ['the device is lost', (sim) => sim.loseDevice(), 'device-lost', 'DEVICE_LOST'],
])('when %s, the stream comes back by itself after a labelled gap', async (_, strike, reason, cause) => {
  const machine = rig('arc');
  const stream = await machine.stream(['ComputeBasic']);
  await stream.rows.grows();
  strike(machine.sim);
  await expect.poll(() => machine.gaps).toMatchObject([{ reason, message: expect.stringContaining(cause) }]);
  await stream.rows.grows();

  const [{ startNs, endNs }] = machine.gaps;
  expect(stream.rows.ends()).toContain(startNs);
  expect(stream.rows.ends().filter((ns) => ns > startNs && ns <= endNs)).toEqual([]);
  expect(stream.streams()).toMatchObject([{ state: 'running', gaps: 1 }]);
});

test('a stream that cannot come back says why, and ends with its gap', async () => {
  const machine = rig('arc');
  const stream = await machine.stream(['ComputeBasic']);
  machine.sim.set({ otherProfiler: true });
  process.kill((await machine.app.get(levelZeroCards).host.pid())!, 'SIGKILL');
  await expect.poll(() => stream.streams()[0].problem?.message).toContain('another profiler');
  expect(stream.streams()[0].state).toBe('failed');
  await stream.release();
  expect(machine.gaps).toMatchObject([{ reason: 'restart', message: expect.stringContaining('was killed') }]);
});

describeLoaders(({ env }) => {
  test('1,000 starts and stops leak no handle, file or thread', async () => {
    const machine = rig('arc', { env });
    const cycle = async (group) => (await machine.stream([group])).release();
    await cycle('ComputeBasic');
    const pid = await machine.app.get(levelZeroCards).host.pid();
    const held = () => ({
      handles: machine.sim.read().handles,
      files: readdirSync(`/proc/${pid}/fd`).length,
      threads: readdirSync(`/proc/${pid}/task`).length,
    });
    const before = held();
    for (let count = 1; count < 1000; count++) await cycle(count % 2 ? 'MemoryProfile' : 'ComputeBasic');
    expect(held()).toEqual({ ...before, handles: { context: 1 } });
    expect((await machine.finish()).calls).toMatchObject({ zetMetricStreamerOpen: 1000, zetMetricStreamerClose: 1000 });
  });
});
