// Intel's own driver without hardware: it compiles, checks and submits, but executes nothing and has no timestamps.
import { expect, test } from 'vitest';
import { backendInProcess, bytesOf } from './testing/in-process.ts';

const { backend, build, upload } = backendInProcess({
  NEOReadDebugKeys: '1',
  SetCommandStreamReceiver: '1',
  ProductFamilyOverride: 'pvc',
  HardwareInfoOverride: '2x4x16',
  CreateMultipleSubDevices: '2',
});

test('a kernel builds for one tile, has its sizes checked and launches with no time made up', async () => {
  expect(backend().device.extensions).toContain('cl_khr_fp64');
  const source = `__attribute__((intel_reqd_sub_group_size(16)))
    kernel void k(global double* out, local int* shared, float4 scale) {
      local int own[64];
      own[get_local_id(0)] = shared[0];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = own[63 - get_local_id(0)] * scale.y;
    }`;
  const kernel = await build(source, ['-cl-mad-enable', '-ze-opt-large-register-file', '-cl-nv-verbose']);
  expect(kernel.facts).toMatchObject({ simdWidth: 16, localBytes: 256, spillBytes: 0 });

  const buffer = upload(new Float64Array(4096));
  const args = [{ buffer }, { localBytes: 64 }, { value: bytesOf(new Float32Array(4)) }];
  expect(kernel.launch({ args, global: [128], local: [64] }).durationNs).toBeNull();
  expect(() => kernel.launch({ args, global: [4096], local: [4096] })).toThrow('INVALID_GROUP_SIZE_DIMENSION');
  expect(() => kernel.launch({ args: [...args, { buffer }], global: [64], local: [64] })).toThrow(
    'zeKernelSetArgumentValue failed',
  );
});
