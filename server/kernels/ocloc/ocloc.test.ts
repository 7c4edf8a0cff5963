import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { prepareLaunch } from '../run/prepare.ts';
import { compileProgram } from '../source/compile.ts';
import type { Target } from '../source/target.ts';
import { inWorkspace, launchOf } from '../testing/launches.ts';
import { OWNER } from '../../app/users.ts';
import { Workspace } from '../process/workspace.ts';
import { compileWithOcloc } from './ocloc.ts';

const ARC_A770: Target = { dialect: 'intel', extensions: [], deviceId: 0x56a0 };
const FUTURE: Target = { dialect: 'intel', extensions: ['cl_khr_fp64'], deviceId: 0xfffe, ipVersion: '99.1.0' };

const CONDITIONS = [
  ...['cl_khr_integer_dot_product', 'cl_intel_subgroups_long', 'cl_khr_fp64', 'cl_khr_gl_msaa_sharing', 'FP_FAST_FMAF'],
  ...['__opencl_c_ext_fp32_global_atomic_add', '__opencl_c_subgroups', 'HALF_MAX', 'DBL_MAX', 'as_int', '__SPIR__'],
]
  .map((name) => `defined(${name})`)
  .concat('__clang_major__ % 2', '__OPENCL_C_VERSION__ >= 200', 'LONG_MIN < 0', 'INDIRECT == 4', 'GIVEN');
const BRANCHES = `#define INDIRECT CLK_ADDRESS_CLAMP
${CONDITIONS.map((condition, at) => `#if ${condition}\n#pragma message("taken ${at}")\n#endif`).join('\n')}
kernel void k(void) {}`;
const takenIn = (text: string) =>
  [...new Set(text.match(/taken \d+/g))].map((mark) => CONDITIONS[Number(mark.slice(6))]);

test.each(['', '-cl-std=CL3.0'])(
  'with the options "%s", a source takes the branches that it does in ocloc',
  async (std) => {
    const cwd = temporaryFolder();
    const options = `${std} -DGIVEN=__IMAGE_SUPPORT__`.trim();
    writeFileSync(path.join(cwd, 'k.cl'), BRANCHES);
    const own = spawnSync('ocloc', ['-file', 'k.cl', '-device', 'acm-g10', '-spv_only', '-options', options], { cwd });
    const { text } = await inWorkspace((workspace) =>
      compileProgram(workspace, launchOf(BRANCHES, { options }), ARC_A770),
    );
    expect(takenIn(text)).toEqual(takenIn(String(own.stdout)));
    expect(takenIn(text)).toEqual(expect.arrayContaining(['defined(HALF_MAX)', 'INDIRECT == 4', 'GIVEN']));
  },
);

test('a GPU that ocloc does not know keeps its probes and its doubles, and the result says how', () =>
  inWorkspace(async (workspace) => {
    const launch = launchOf('kernel void k(global double* a) { *a *= 3; }', { args: { a: '1' } });
    const { probed, gpu, options, notes } = await prepareLaunch(workspace, launch, FUTURE);
    const { binary, log } = await compileWithOcloc(workspace, { ...probed[0], options, gpu: gpu!, format: 'spirv' });
    expect(binary, log).toBeDefined();
    expect(probed[0].text).not.toContain('dual_subslice');
    expect(notes).toEqual([expect.stringContaining('does not know this GPU (device id 0xfffe)')]);
  }));

test('doubles build where the driver emulates them', () =>
  inWorkspace(async (workspace) => {
    const launch = launchOf('kernel void k(global double* a) { *a *= 3; }', { args: { a: '1' } });
    const { plain, gpu } = await prepareLaunch(workspace, launch, { ...ARC_A770, extensions: ['cl_khr_fp64'] });
    const { binary, log } = await compileWithOcloc(workspace, { text: plain, options: [], gpu: gpu!, format: 'spirv' });
    expect(binary, log).toBeDefined();
  }));

describe('with no ocloc', () => {
  const source = `#ifdef cl_intel_subgroup_2d_block_io
    kernel void blocks(void) {}
    #else
    kernel void fallback(void) {}
    #endif`;
  test.each([
    ['20.1.4', 'blocks'],
    ['12.55.8', 'fallback'],
    [undefined, 'fallback'],
  ])('the design %s has its recorded extensions, and the result says so', async (ipVersion, kernel) => {
    const { app } = testApp({ env: { ZESCOPE_OCLOC: '/nowhere/ocloc' } });
    const { main, notes } = await Workspace.use({ app, user: OWNER }, (workspace) =>
      prepareLaunch(workspace, launchOf(source), { ...ARC_A770, ipVersion }),
    );
    expect(main.kernel).toBe(kernel);
    expect(notes).toEqual([expect.stringContaining('recorded from ocloc')]);
  });
});

test.each([
  ['exit 0', 'wrote no output'],
  ['kill -SEGV $$', 'ocloc crashed'],
  ['echo no libigc; exit 250', 'exit code 250. no libigc'],
])('an ocloc that does "%s" is an error of the environment', async (script, message) => {
  const ocloc = path.join(temporaryFolder(), 'ocloc');
  writeFileSync(ocloc, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { app } = testApp({ env: { ZESCOPE_OCLOC: ocloc } });
  const compiling = Workspace.use({ app, user: OWNER }, (workspace) =>
    compileWithOcloc(workspace, { text: '', options: [], gpu: { device: 'pvc' }, format: 'zebin' }),
  );
  await expect(compiling).rejects.toMatchObject({ kind: 'environment', message: expect.stringContaining(message) });
});
