import { copyFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { findExample } from '../examples.ts';
import { describeOnIntelCpu, intelCpuEnv } from '../testing/intel-cpu.ts';
import { launchOf, run } from '../testing/launches.ts';

const ONCE = { warmup: 0, repeats: 1 };
const onCpu = (env = {}) => testApp({ env: { ...intelCpuEnv, ...env } }).api;
const simulated = (simulate, env = intelCpuEnv) => testApp({ simulate, env }).api;

const SUM_OF_LANES = `__attribute__((intel_reqd_sub_group_size(16)))
  kernel void k(global int* out) { out[get_global_id(1) * 8 + get_global_id(0)] = sub_group_reduce_add(1); }`;
const twoRowsEach = launchOf(SUM_OF_LANES, { global: '8,8', local: '8,4', args: { out: '64' } });
const smallSum = () => {
  const { launch } = findExample('subgroups');
  return { ...launch, global: '256', args: { ...launch.args, n: 1024 } };
};

/** With a = 1, 2, 3, … and b the same, element (i, j) of the product is a sum that JavaScript can do. */
function smallProduct() {
  const { launch } = findExample('dpas');
  const n = 32;
  const c = new Float32Array(n * n).map((_, at) => {
    const [i, j] = [Math.floor(at / n), at % n];
    return Array.from({ length: n }, (_, k) => (i * n + k) * (k * n + j)).reduce((sum, term) => sum + term);
  });
  const args = { n, a: 'n*n:iota', b: 'n*n:iota', c: 'n*n' };
  return { ...launch, args, expected: { c: '@c.bin' }, data: { 'c.bin': new Uint8Array(c.buffer) } };
}

describeOnIntelCpu('with Intel’s CPU runtime', () => {
  test.each(['bubblewrap', 'landlock'])('it is the CPU beside PoCL, and has probes, under %s', async (sandbox) => {
    const OCL_ICD_VENDORS = temporaryFolder();
    for (const folder of ['/etc/OpenCL/vendors', intelCpuEnv.OCL_ICD_VENDORS]) {
      for (const name of readdirSync(folder)) copyFileSync(path.join(folder, name), path.join(OCL_ICD_VENDORS, name));
    }
    const result = await run(onCpu({ OCL_ICD_VENDORS, ZESCOPE_SANDBOX: sandbox }), smallSum(), ONCE);
    expect(result.device.driver).toMatch(/^Intel CPU runtime/);
    expect(result).toMatchObject({ expected: { verdict: 'identical' }, threads: { count: 4, invalid: 0 } });
    const [{ start, end, regions }] = result.tables;
    expect([...regions[0].count]).toEqual([1, 1, 1, 1]);
    regions[0].cycles.forEach((cycles, at) => expect(cycles > 0 && cycles < end[at] - start[at]).toBe(true));
  });

  test('a kernel with half can call all ten intrinsics', async () => {
    const source = `kernel void k(global half* x, global int* waited, global uint* ids) {
      const ulong start = intel_get_cycle_counter();
      intel_eu_thread_pause(100);
      *waited = intel_get_cycle_counter() - start >= 3200;
      *x *= *x;
      *ids = intel_get_active_channel_mask() + intel_get_control_register(0) + intel_get_dual_subslice_id() +
        intel_get_subslice_id() + intel_get_eu_thread_id() +
        (intel_get_hw_thread_id() > 4095) + (intel_get_eu_id() > 4095) + (intel_get_slice_id() > 1023);
    }`;
    const launch = launchOf(source, { args: { x: '1:3', waited: '1', ids: '1' } });
    const { buffers } = await run(onCpu(), launch, { ...ONCE, probes: false });
    expect(buffers).toMatchObject({ x: { sum: 9 }, waited: { sum: 1 }, ids: { sum: 1 } });
  });

  test('a sub-group spans the rows of a narrow work-group, as on a GPU', async () => {
    const { buffers } = await run(onCpu(), twoRowsEach, { ...ONCE, probes: false });
    expect(buffers.out).toMatchObject({ min: 16, max: 16 });
    const onGpu = await run(simulated('arc'), twoRowsEach, { ...ONCE, device: '0' });
    expect(onGpu).toMatchObject({ buffers: { out: { min: 16, max: 16 } }, threads: { count: 4, invalid: 0 } });
  });

  test.each([
    ['arc', 16],
    ['max', 8],
  ])('the DPAS example multiplies on a simulated %s, in %i threads', async (model, count) => {
    const result = await run(simulated(model), smallProduct(), { ...ONCE, device: '0' });
    expect(result.expected.verdict).toMatch(/identical|close/);
    expect(result.threads).toMatchObject({ count, invalid: 0 });
  });
});

test('with PoCL 3.1 alone, a refusal names the feature and the runtime that has it', async () => {
  const half = launchOf('kernel void k(global float4* x) { *x = convert_float4((half4)(1.0f)); }', {
    args: { x: '1' },
  });
  await expect(run(testApp().api, half)).rejects.toMatchObject({
    message: expect.stringMatching(/'half4' needs .* this device lacks cl_khr_fp16.*Intel’s CPU runtime/),
    fix: undefined,
  });
  await expect(run(simulated('arc', {}), twoRowsEach, { device: '0' })).rejects.toThrow(
    /sub-groups.*Intel's CPU runtime/,
  );
});
