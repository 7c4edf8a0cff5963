// The simulated GPU with today's loader, ocloc, clang and PoCL, on a machine that has no GPU.
import { expect, test } from 'vitest';
import { simulatorVariables } from '../server/devices/simulator/variables.ts';
import { syclEnv, syclProgram } from './machine.ts';
import { testMachine } from './test-machine.ts';

const withoutGpu = () => testMachine('xe', { pluggedIn: false });

// The toolchain's own OpenCL loader comes first here, and does not list PoCL.
test.each(['v1', 'v2'] as const)('a SYCL program gets the right answers under the %s adapter', async (adapter) => {
  const env = { ...syclEnv(adapter), ...simulatorVariables({ model: 'bmg', stateFile: '/tmp/state' }) };
  const { code, stderr, json } = await withoutGpu().run([syclProgram('results')], { as: 'user', env });
  expect(code, stderr).toBe(0);
  expect(json()).toMatchObject({
    inOrder: 2 ** 3,
    outOfOrder: 2 ** (3 + 5),
    graph: 2 ** (3 + 5 + 4),
    buffer: 63,
    reduction: (255 * 256) / 2,
  });
  expect(json().profiledNs).toBeGreaterThan(0);
});

test.each(['bubblewrap', 'landlock'])('`auto` is a B580, which runs a kernel with probes under %s', async (sandbox) => {
  const machine = withoutGpu();
  const options = { as: 'user', env: sandbox === 'landlock' ? { ZESCOPE_SANDBOX: sandbox } : {} } as const;
  await machine.run(['sh', '-c', 'echo "kernel void k(global int* o) { o[get_global_id(0)] = 7; }" > k.cl']);
  const launch =
    'run k.cl --simulate auto --device 0 --global 128 --local 64 --arg o=128 --repeats 1 --warmup 1 --json';
  const { code, stderr, json } = await machine.zescope(launch.split(' '), options);
  expect(code, stderr).toBe(0);
  // 128 work-items in SIMD32 are four hardware threads.
  expect(json()).toMatchObject({
    device: { name: expect.stringMatching(/B580.*simulated/) },
    buffers: { o: { sum: 7 * 128 } },
    threads: { count: 4 },
  });
});

test.each([false, true])('mix reads today’s clang (optimized: %s)', async (optimized) => {
  const options = optimized ? ['--optimize'] : [];
  const machine = withoutGpu();
  const source =
    'kernel void k(global half* a) { a[get_global_id(0)] = sub_group_reduce_add(a[get_global_id(0)] * a[0]); }';
  await machine.run(['sh', '-c', `echo '${source}' > k.cl`]);
  const { code, stderr, json } = await machine.zescope(
    ['mix', 'k.cl', '--global', '64', '--arg', 'a=64', '--json', ...options],
    { as: 'user' },
  );
  expect(code, stderr).toBe(0);
  expect(json().stats).toMatchObject({
    sub_group_insts: 4,
    flops_fp16: 2 * 64,
    vector_mem_reads: 4,
    scalar_mem_reads: 4,
  });
});

test('the doctor finds all but NVIDIA’s library and Intel’s CPU runtime', async () => {
  const { checks } = (await withoutGpu().zescope(['doctor', '--simulate', 'auto', '--json'])).json();
  const lacking = checks.filter(({ state }) => state !== 'ok').map(({ capability }) => capability);
  expect(lacking.sort()).toEqual(['Intel’s CPU runtime', 'NVML']);
});
