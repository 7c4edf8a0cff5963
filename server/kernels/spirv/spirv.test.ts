import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { findKernel } from '../arguments/bind.ts';
import { leavesOf } from '../arguments/scalars.ts';
import { spirvForCpu } from './for-cpu.ts';
import { spirvKernels } from './signatures.ts';

function compiled(source: string) {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'k.cl'), source);
  spawnSync('ocloc', '-file k.cl -device acm-g10 -spv_only -output k -output_no_suffix'.split(' '), { cwd });
  return cwd;
}

test('a module’s parameters are laid out as OpenCL C lays them out', () => {
  const cwd = compiled(`typedef struct { char tag; float3 at; short few[3]; } Body;
    typedef struct __attribute__((packed)) { char tag; int value; } Tight;
    __attribute__((reqd_work_group_size(8, 4, 1))) __attribute__((intel_reqd_sub_group_size(16)))
    kernel void k(Body body, global Tight* tight, local int2* tile, uint n, read_only image3d_t map, sampler_t how) {
      tight->value = body.few[n] + tile->x + read_imagei(map, how, (int4)0).x;
    }`);
  const [kernel] = spirvKernels(readFileSync(path.join(cwd, 'k.spv')), 'k.spv');
  expect(kernel).toMatchObject({ name: 'k', requiredLocal: [8, 4, 1], requiredWidth: 16 });
  expect(kernel.parameters).toMatchObject([
    { name: 'body', kind: 'value', type: { size: 48 } },
    { name: 'tight', kind: 'buffer', type: { size: 5 } },
    { name: 'tile', kind: 'local', type: { size: 8 } },
    { name: 'n', kind: 'value', type: { size: 4 } },
    { name: 'map', kind: 'image', image: { dimensions: 3 } },
    { name: 'how', kind: 'sampler' },
  ]);
  // The compiler spells the padding at the end out, as bytes.
  expect(
    leavesOf(kernel.parameters[0].type)
      .slice(0, 7)
      .map(({ offset }) => offset),
  ).toEqual([0, 16, 20, 24, 32, 34, 36]);
});

/** A kernel `k(global half*)` with these capabilities, and its execution modes. Opcodes are the specification's. */
function assembled(capabilities: number[], ...modes: number[][]) {
  const instructions = [
    ...capabilities.map((one) => [17, one]),
    [14, 2, 2],
    [15, 6, 1, 'k'.charCodeAt(0)],
    ...modes.map((mode) => [16, 1, ...mode]),
    [22, 2, 16],
    [32, 3, 5, 2],
    [54, 4, 1, 0, 5],
    [55, 3, 6],
    [56],
  ];
  const words = instructions.flatMap(([opcode, ...operands]) => [((operands.length + 1) << 16) | opcode, ...operands]);
  return Buffer.from(Uint32Array.of(0x07230203, 0x10000, 0, 7, 0, ...words).buffer);
}

test('a module as Triton writes it has its local size and its bfloat16, and a CPU gets it without the hints', () => {
  const module = assembled([8, 5892, 6115], [35, 32], [5893, 128, 1, 1]);
  expect(spirvKernels(module, 'k.spv')).toMatchObject([
    { requiredLocal: [128, 1, 1], parameters: [{ type: { scalar: 'ushort' } }] },
  ]);
  expect(spirvKernels(assembled([9, 6115]), 'k.spv')[0].parameters[0].type).toMatchObject({ scalar: 'half' });
  expect(spirvForCpu(module, 'k.spv')).toEqual(assembled([8, 6115], [35, 32]));
  expect(() => spirvForCpu(assembled([6228, 6236]), 'k.spv')).toThrow(
    'uses matrix instructions (DPAS) and 2D block I/O',
  );
});

test('a SYCL kernel is found by its class’s name', () => {
  const kernels = ['_ZTSN6detail19__pf_kernel_wrapperIZ4mainE5saxpyEE', '_ZTSZ4mainE5saxpy'].map((name) => ({ name }));
  expect([findKernel(kernels, 'saxpy'), findKernel(kernels, 'wrapper')]).toEqual([kernels[1], kernels[0]]);
  expect(() => findKernel(kernels, 'main')).toThrow('no single kernel "main"');
});

test('SPIR-V runs for its outputs, time and counters, and the mix refuses it', async () => {
  const cwd = compiled('kernel void k(global int* a, int by) { a[get_global_id(0)] *= by; }');
  const launch = 'k.spv --global 640 --local 64 --arg a=640:iota --arg by=3';
  const command = `run ${launch} --simulate arc --repeats 1 --event GPGPU_THREADGROUP_COUNT --json`;
  const result = (await runCli(command.split(' '), { cwd })).json();
  expect(result.buffers.a.sum).toBe((3 * 639 * 640) / 2);
  expect(result.time.medianNs).toBeGreaterThan(0);
  expect(result.counters).toMatchObject([{ value: 10 }]);
  expect(result.threadsMissing.message).toContain('SPIR-V');
  expect(await runCli(`mix ${launch}`.split(' '), { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs OpenCL C'),
  });
});
