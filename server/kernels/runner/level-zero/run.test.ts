import { expect, test } from 'vitest';
import { counters } from '../../../counters/counters.ts';
import { describeLoaders, testSimulator } from '../../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../../testing/app.ts';
import { launchOf, run } from '../../testing/launches.ts';

const doubling = launchOf(
  'kernel void k(global const int* a, global int* b) { b[get_global_id(0)] += 2 * a[get_global_id(0)]; }',
  {
    global: 640,
    local: 64,
    args: { a: '640:iota', b: '640:1' },
  },
);

describeLoaders(({ env, newer }) => {
  test('a run on a streaming card is replayed for each pass, and streaming resumes', async () => {
    const simulator = testSimulator('max', { kernelTimestampBits: newer ? 64 : 36 });
    const { app, api } = testApp({ env: { ...simulator.env, ...env } });
    await app
      .get(counters)
      .subscribe({ events: ['GPU_BUSY'], device: '1', periodNs: 1e6, owner: 'test', purpose: 'a test' });

    const events = ['XVE_COMPUTE_THREAD_COUNT', 'XVE_STALL_SBID'];
    const result = await run(api, doubling, { device: 1, events, probes: false });
    const { totals, launches } = simulator.read();
    const queries = totals.filter(({ mode }) => mode === 'query');
    const counter = (name: string) => result.counters!.find((one) => one.name === name)!;

    expect(result.buffers.b.sum).toBe(640 + 639 * 640);
    expect(queries).toHaveLength(2);
    // 640 work-items at SIMD32.
    expect(counter('XVE_COMPUTE_THREAD_COUNT')).toMatchObject({ value: 20, tile: 0 });
    const stalls = queries.find(({ group }) => group === 'VectorEngineStalls')!;
    expect(counter('XVE_STALL_SBID').value).toBeCloseTo(stalls.means.XVE_STALL_SBID, 3);
    for (const ns of result.time.samplesNs) {
      expect(launches.some((launch) => launch.device === 1 && Math.abs(launch.durationNs - ns) <= 1)).toBe(true);
    }
    await expect.poll(() => simulator.read().handles.streamer).toBe(2);
    expect(simulator.read().violations).toEqual([]);
  });
});

test('a runner that dies inside a query leaves the counters free', async () => {
  const simulator = testSimulator('arc');
  const { api } = testApp({ env: simulator.env });
  const options = { device: 0, events: ['GPGPU_THREADGROUP_COUNT'], probes: false };
  simulator.fault('zetMetricQueryGetData', { does: 'crash', times: 1 });
  await expect(run(api, doubling, options)).rejects.toThrow('SIGSEGV');
  expect((await run(api, doubling, options)).counters).toMatchObject([{ value: 10 }]);
});
