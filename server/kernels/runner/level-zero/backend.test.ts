import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { Simulator } from '../../../devices/simulator/testing/simulator.ts';
import { BuildFailure, type BuiltKernel, type DeviceBuffer, type Dispatch } from '../backend.ts';
import { withIntrinsics } from '../../source/intrinsics.ts';
import { openSession } from './addon.ts';
import { openLevelZeroBackend } from './backend.ts';
import { backendInProcess, bytesOf } from './testing/in-process.ts';

const simulator = new Simulator('arc');
afterAll(() => simulator.close());
const { uuid, backend, build, spirvOf, upload } = backendInProcess({ ...simulator.env, ZET_ENABLE_METRICS: '1' });
afterEach(() => expect(simulator.read().violations).toEqual([]));

function download<Values extends ArrayBufferView>(buffer: DeviceBuffer, into: Values) {
  buffer.read(0, bytesOf(into));
  buffer.release();
  return into;
}

test('the device is described as its driver reports it', () => {
  expect(backend().device).toMatchObject({ dialect: 'intel', cores: 512, slotsPerCore: 8, memoryBytes: 16 * 2 ** 30 });
  expect(backend().device.extensions).not.toContain('cl_khr_fp64');
});

test('every kind of argument reaches the kernel', async () => {
  const kernel = await build(`
    typedef struct { char step; float scale; } Rule;
    kernel void k(global float* out, constant float* in, Rule rule, float3 add, local float* shared) {
      local float own[8];
      const size_t i = get_global_id(0) + 16 * get_global_id(1), l = get_local_id(0);
      shared[l] = in[i] * rule.scale;
      own[l] = rule.step * add.z;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = shared[7 - l] + own[0];
    }`);
  const input = Float32Array.from({ length: 32 }, (_, i) => i);
  const [out, from] = [upload(new Float32Array(32)), upload(input)];
  const rule = new Float32Array([0, 2]);
  bytesOf(rule)[0] = 3;
  const values = [{ value: bytesOf(rule) }, { value: bytesOf(new Float32Array([0, 0, 0.5, 0])) }];
  kernel.launch({
    args: [{ buffer: out }, { buffer: from }, ...values, { localBytes: 32 }],
    global: [16, 2],
    local: [8, 1],
  });

  expect(download(out, new Float32Array(32))).toEqual(input.map((i) => (i ^ 7) * 2 + 1.5));
  expect(kernel.facts).toMatchObject({ simdWidth: 16, localBytes: 32, maxGroupSize: 1024 });
  expect(simulator.read().launches.findLast(({ kind }) => kind === 'kernel')).toMatchObject({
    groupCount: [2, 2, 1],
    groupSize: [8, 1, 1],
    threads: 4,
  });
});

test('the ten intrinsics and the sub-group ids agree with each other and with a required width', async () => {
  const source = `__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global uint* out) {
    const ulong start = intel_get_cycle_counter();
    intel_eu_thread_pause(10);
    const uint core = intel_get_slice_id() * 4 + intel_get_dual_subslice_id();
    const uint slot = intel_get_eu_thread_id() * 16 + intel_get_subslice_id() * 8 + intel_get_eu_id();
    vstore8((uint8)(get_sub_group_id(), get_sub_group_local_id(), get_num_sub_groups(), intel_get_active_channel_mask(),
                    intel_get_hw_thread_id(), core * 128 + slot, intel_get_cycle_counter() - start >= 320,
                    intel_get_control_register(1)), get_global_id(0), out);
  }`;
  const kernel = await build(withIntrinsics(source, 'intel'));
  const out = backend().createBuffer(40 * 20 * 32);
  kernel.launch({ args: [{ buffer: out }], global: [40 * 20], local: [20] });

  const words = download(out, new Uint32Array(40 * 20 * 8));
  const rows = Array.from({ length: 40 * 20 }, (_, item) => [...words.subarray(item * 8, item * 8 + 8)]);
  expect(kernel.facts.simdWidth).toBe(8);
  rows.forEach((row, item) => {
    const local = item % 20;
    expect(row).toEqual([local >> 3, local % 8, 3, local < 16 ? 0xff : 0xf, row[5], row[4], 1, 0]);
  });
  expect(new Set(rows.map((row) => row[4])).size).toBe(40 * 3);
});

test('a source error carries its line, and what the simulated GPU cannot run is named', async () => {
  await expect(build('kernel void k() {\n  oops;\n}')).rejects.toMatchObject({
    log: expect.stringMatching(/:2:3: error: .*'oops'/),
  });
  const collective = build('kernel void k(global int* a) { a[0] = sub_group_reduce_add(a[1]); }');
  await expect(collective).rejects.toThrow(BuildFailure);
  await expect(collective).rejects.toMatchObject({ log: expect.stringContaining('it uses sub-groups') });
});

test('only whole SPIR-V gives a kernel', async () => {
  const spirv = await spirvOf('kernel void k(global int* a) { a[0] = 1; }');
  const session = openSession(uuid());
  expect(session.createKernel(spirv, '', 'k')).toMatchObject({ simdWidth: 16 });
  expect(() => session.createKernel(spirv.subarray(0, -8), '', 'k')).toThrow('INVALID_KERNEL_NAME');
  expect(() => session.createKernel(Buffer.from('kernel void k() {}'), '', 'k')).toThrow('not SPIR-V');
  session.close();
});

test('a driver that takes no OpenCL C asks for ocloc', () => {
  expect(() => backend().build({ text: 'kernel void k() {}', options: [], kernel: 'k' })).toThrow('needs ocloc');
});

test('copies keep to their offsets and to the buffer', () => {
  const buffer = upload(Uint8Array.of(1, 2, 3, 4));
  buffer.write(2, Uint8Array.of(9));
  expect(() => buffer.write(3, new Uint8Array(2))).toThrow('outside the buffer');
  expect(download(buffer, new Uint8Array(4))).toEqual(Uint8Array.of(1, 2, 9, 4));
});

test('closing releases whatever was left open', () => {
  const before = simulator.read().handles;
  const other = openLevelZeroBackend(uuid());
  other.createBuffer(64);
  expect(simulator.read().handles).not.toEqual(before);
  other.close();
  expect(simulator.read().handles).toEqual(before);
});

describe('a kernel that lasts a millisecond or more', () => {
  let kernel: BuiltKernel;
  const dispatch: Dispatch = { args: [], global: [240], local: [24] };
  const lastLaunch = () => simulator.read().launches.at(-1)!;
  const valueOf = (group: string, name: string) =>
    kernel.count!(dispatch, [group]).counters.find((counter) => counter.name === name)!.value;
  beforeAll(async () => {
    kernel = await build(
      withIntrinsics('kernel void k() { if (!get_global_id(0)) intel_eu_thread_pause(100000); }', 'intel'),
    );
  });

  test('is timed and placed on the host’s clock as the driver logged it, across a wrap', () => {
    const { durationNs, startNs } = kernel.launch(dispatch);
    expect(Math.abs(durationNs! - lastLaunch().durationNs)).toBeLessThanOrEqual(1);
    // The clocks drift apart by 20 ppm while the first launch waits for its compiling.
    expect(Math.abs(Number(startNs! - lastLaunch().startNs))).toBeLessThan(2e6);

    simulator.wrapClockAtNextStart({ afterMs: 0.1 });
    expect(Math.abs(kernel.launch(dispatch).durationNs! - lastLaunch().durationNs)).toBeLessThanOrEqual(1);
  });

  test('has the counters that the driver measured, and leaves no query behind', () => {
    const { counters } = kernel.count!(dispatch, ['ComputeBasic']);
    const { totals, handles } = simulator.read();
    const values = Object.fromEntries(counters.map(({ name, value }) => [name, value]));
    // Ten groups of 24 work-items, at SIMD16.
    expect(values).toMatchObject({ GPGPU_THREADGROUP_COUNT: 10, XVE_COMPUTE_THREAD_COUNT: 20 });
    expect(values).toMatchObject(
      Object.fromEntries(Object.entries(totals.at(-1)!.sums).map(([name, sum]) => [name, Number(sum)])),
    );
    expect(values.XVE_ACTIVE).toBeCloseTo(totals.at(-1)!.means.XVE_ACTIVE, 3);
    expect(values.GPU_MEMORY_BYTE_READ).toBeGreaterThan(0);
    expect(handles).not.toHaveProperty('queryPool');
  });

  test('has no values where the driver marks the report as lost', () => {
    simulator.set({ queryReportsLost: true });
    expect(valueOf('MemoryProfile', 'TLB_MISS')).toBeNull();
    simulator.set({ queryReportsLost: false });
    expect(valueOf('MemoryProfile', 'TLB_MISS')).toBeGreaterThan(0);
  });

  test('is not counted with two groups of one domain, or without permission, and still runs after', () => {
    expect(() => kernel.count!(dispatch, ['ComputeBasic', 'MemoryProfile'])).toThrow('shares its domain');
    simulator.set({ metricsDenied: true });
    expect(() => kernel.count!(dispatch, ['ComputeBasic'])).toThrow('zetMetricQueryPoolCreate failed');
    simulator.set({ metricsDenied: false });
    expect(valueOf('GpuBusyness', 'GPGPU_THREADGROUP_COUNT')).toBe(10);
  });
});
