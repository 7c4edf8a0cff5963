import { expect, test } from 'vitest';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { launchOf, run } from '../testing/launches.ts';

/** Enough to be compared on the device, with a rest that is not. */
const N = 2 ** 23 + 5;
const text = `__kernel void k(int n, __global const int* in, __global int* sums, __global int* last) {
  const int at = get_global_id(0) * (n / 64);
  sums[at] += in[at] + 1;
  if (at == 0) last[n - 1] += 1;
}`;
const launch = launchOf(text, {
  global: 64,
  local: 16,
  args: { n: N, in: 'n:iota', sums: 'n:iota(2)', last: 'n:3' },
  expected: { last: `${N}:3` },
});

function onSimulator() {
  const { model, env } = testSimulator('arc');
  return testApp({ simulate: model, env });
}

test.each([
  ['a CPU', () => testApp(), 'cpu'],
  ['a simulated GPU', onSimulator, 0],
])('large buffers are restored and compared on %s', async (_, start, device) => {
  const { buffers, probe, expected } = await run(start().api, launch, { device, repeats: 1, keepOutputs: false });
  const counted = (N * (N - 1)) / 2;
  expect(buffers).toMatchObject({
    in: { changed: false, sum: counted, max: N - 1 },
    sums: { changed: true, sum: 2 * counted + 2 ** 17 * 2016 + 64 },
    last: { changed: true, sum: 3 * N + 1, min: 3, max: 4 },
  });
  expect(probe?.outputs.verdict).toBe('identical');
  expect(expected?.message).toBe(`The outputs differ: last[${N - 1}] is 4 against 3.`);
});
