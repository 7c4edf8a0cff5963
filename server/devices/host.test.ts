import { expect, test } from 'vitest';
import { rig } from '../counters/testing/rig.ts';

test('a driver that hangs is given up at shutdown without waiting for its usual deadline', async () => {
  const { app, sim, stream, gaps } = rig('arc');
  await (await stream(['GpuTime'])).rows.grows();
  sim.fault('zetMetricStreamerClose', { does: 'hang' });
  await app.close();
  expect(gaps.at(-1)?.message).toMatch(/did not answer for 2.5 s/);
});
