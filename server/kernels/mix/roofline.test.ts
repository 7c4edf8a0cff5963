import { expect, test } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { measureRoofline } from '../../../shared/api/mix.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { testApp } from '../../testing/app.ts';
import { bandwidthKernel, computeKernels } from './ceilings.ts';
import { model } from './testing/model.ts';

const hardware = { dialect: 'cpu', cores: 1, maxBufferBytes: 2 ** 16, memoryBytes: 2 ** 30 } as KernelDevice;

test('the ceiling kernels do the work that they are credited with', async () => {
  const [compute] = computeKernels(hardware, 'fp64', true);
  const modelled = await model('', { ...compute.launch, global: 2, local: 2 });
  // What is left over is the final sum.
  expect(((modelled.stats.flops_fp64 / 2) * Number(compute.launch.global)) / compute.amount).toBeCloseTo(1, 3);

  const copy = bandwidthKernel(hardware, true);
  const { stats } = await model('', copy.launch);
  expect(stats.global_bytes_read + stats.global_bytes_written).toBe(copy.amount);
});

test('a kernel is timed on the CPU beside its ceilings', async () => {
  const { api } = testApp();
  const files = { 'k.cl': 'kernel void k(global float *a) { a[get_global_id(0)] *= 2; }' };
  const roofline = await followJob(
    api,
    await api.call(measureRoofline, {
      launch: { source: 'k.cl', files, global: 4096, args: { a: 4096 } },
      device: 'cpu',
      stats: { flops: 4096, flops_fp64: 0, global_bytes_read: 16_384, global_bytes_written: 16_384 },
    }),
  );
  expect(roofline).toMatchObject({ provenance: 'measured', bytes: 32_768, flopsPerByte: 0.125 });
  expect(roofline.flopsPerSecond).toBeCloseTo((4096 * 1e9) / roofline.timeNs);
  for (const rate of [roofline.ceilings.flopsPerSecond, roofline.ceilings.bytesPerSecond]) {
    expect(rate).toBeGreaterThan(0);
    expect(rate).toBeLessThan(Infinity);
  }
});
