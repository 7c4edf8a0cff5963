import { expect, onTestFinished, test } from 'vitest';
import { stopStreaming } from '../../shared/api/metrics.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { serve } from '../testing/serve.ts';
import { Client } from './client.entry.ts';

const BYTES = 'GPU_MEMORY_BYTE_READ';

test('a program goes through PAPI’s life cycle over HTTP, and gets the driver’s totals', async () => {
  const sim = testSimulator('max');
  const server = await serve(['--simulate', 'max'], { env: sim.env });
  onTestFinished(() => server.stop());
  await server.api.call(stopStreaming, { device: 'all' });

  const set = await new Client(server.url).createEventSet();
  await expect(set.start()).rejects.toThrow('no events');
  await set.add(`intel_gpu:::ComputeBasic.${BYTES}:device=1`, 'XVE_ACTIVE:device=1:tile=1');
  await expect(set.add('XVE_STALL_SBID:device=1')).rejects.toThrow('cannot be counted at the same time');
  await expect(set.read()).rejects.toThrow('not been started');
  await set.start();
  await expect(set.add('GpuTime')).rejects.toThrow('is running');

  const counted = () => expect.poll(async () => (await set.read()).values[0].value).not.toBeNull();
  await counted();
  const first = await set.reset();
  await counted();
  sim.overflow({ device: 1, tile: 0, reports: 9 });
  await expect.poll(async () => (await set.read()).gaps.droppedReports).toBe(10);
  const second = await set.stop();

  const tiles = sim.read().totals.slice(-2);
  const emitted = tiles.reduce((sum, { sums, inGaps }) => sum + sums[BYTES] - inGaps[BYTES], 0n);
  expect(first.values[0].value + second.values[0].value).toBe(emitted);
  const [before, after] = [first, second].map(({ values }) => values[1]);
  const mean = (before.value * before.sampledNs + after.value * after.sampledNs) / (before.sampledNs + after.sampledNs);
  expect(mean).toBeCloseTo(tiles[1].means.XVE_ACTIVE, 3);
  expect(second).toMatchObject({
    state: 'stopped',
    grantedPeriodNs: tiles[0].periodNs,
    values: [
      { name: BYTES, tile: null, unit: 'bytes', provenance: 'simulated' },
      { name: 'XVE_ACTIVE', tile: 1, perSecond: null },
    ],
  });
  expect(await set.read()).toEqual(second);

  await set.destroy();
  await expect(set.read()).rejects.toMatchObject({ kind: 'not-found' });
});
