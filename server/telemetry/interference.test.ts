import { expect, test } from 'vitest';
import { launchOf, run } from '../kernels/testing/launches.ts';
import { Observations, competitors } from './interference.ts';
import { sampling } from './testing/watch.ts';

test('seeing nothing counts only where the whole time was watched, but seeing something always counts', () => {
  const seen = new Observations<string>(String);
  seen.add(0, 10, { value: [] });
  seen.add(10, 20, { value: [] });
  seen.add(30, 40, { value: ['thermal limit'] });
  seen.add(40, 50, { value: [] });
  seen.add(50, 60, { missing: { reason: 'denied', message: 'No.' } });

  expect(seen.between(5, 15)).toEqual({ value: [] });
  expect(seen.between(15, 25).missing?.reason).toBe('not-sampled');
  expect(seen.between(22, 28).missing?.reason).toBe('not-sampled');
  expect(seen.between(45, 55).missing?.reason).toBe('denied');
  expect(seen.between(5, 55)).toEqual({ value: ['thermal limit'] });
});

test('our own runner is no competitor, though its pid in the sandbox is another process’ here', async () => {
  const { sim, api, card } = await sampling('arc');
  sim.fault('zeCommandQueueSynchronize', { does: 'hang' });
  const launch = launchOf('kernel void k(global int* a) { a[0] = 1; }', { global: 1, args: { a: '1' } });
  const running = run(api, launch, { device: 0, probes: false });
  const computing = async () => (await card()).processes.value.filter(({ engines }) => engines.includes('compute'));
  await expect.poll(computing).toHaveLength(1);
  expect(competitors(await computing())).toEqual([]);
  sim.fault('zeCommandQueueSynchronize', null);
  await running;
});
