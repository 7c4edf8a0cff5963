import { expect, test } from 'vitest';
import { OWNER } from '../../app/users.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { LoadedLaunch } from '../run/loaded-launch.ts';
import { withDevice } from '../run/session.ts';
import { launchOf, run } from '../testing/launches.ts';

/** Enough to be compared on the device, with a rest that is not. */
const N = 2 ** 23 + 5;
const text = `typedef struct { short a, b, c; } Odd;
__kernel void k(int n, __global const int* in, __global int* sums, __global int* last, __global Odd* odd) {
  const int at = get_global_id(0) * (n / 64);
  sums[at] += in[at] + 1;
  if (at == 0) last[n - 1] += 1 + odd[5600002].c + odd[500000].a - 2 * 258;
}`;
const launch = launchOf(text, {
  global: 64,
  local: 16,
  args: { n: N, in: 'n:iota', sums: 'n:iota(2)', last: 'n:3', odd: '5600003:258' },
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
    odd: { changed: false, sum: 3 * 258 * 5_600_003, min: 258, max: 258 },
    last: { changed: true, sum: 3 * N + 1, min: 3, max: 4 },
  });
  expect(probe?.outputs.verdict).toBe('identical');
  expect(expected?.message).toBe(`The outputs differ: last[${N - 1}] is 4 against 3.`);
});

test('on a CPU, large outputs that were not kept still show what another kernel changes', async () => {
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report() {} };
  await withDevice(testApp().app, { device: 'cpu', timeoutSeconds: 120 }, context, async (session) => {
    const prepared = await session.prepare(launch);
    const plain = prepared.plain.replace('+= 1', '+= 2');
    const loaded = await LoadedLaunch.load(session, prepared);
    const other = await LoadedLaunch.load(session, { ...prepared, plain });
    const message = `The outputs differ: last[${N - 1}] is 5 against 4.`;
    await loaded.time(other.plain);
    expect((await loaded.checkLatest()).message).toBe(message);
    await loaded.time(other.plain);
    expect((await loaded.compareWith(other)).message).toBe(message);
    await loaded.time(other.plain);
    expect((await session.call('summarize', loaded.buffers)).last.max).toBe(4);
  });
});

test('on a CPU, a large output and a small one are of the same launch', async () => {
  const stamps = `__kernel void k(int n, __global uint* large, __global uint* small) {
    large[0] = small[0] = intel_get_cycle_counter();
  }`;
  const stamped = launchOf(stamps, { global: 1, args: { n: N, large: 'n:0', small: '1:0' } });
  const { buffers } = await run(testApp().api, stamped, { device: 'cpu', repeats: 1, keepOutputs: false });
  expect(buffers.large.sum).toBe(buffers.small.sum);
  expect(buffers.small.changed).toBe(true);
});
