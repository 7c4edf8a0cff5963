import { spawnSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { compileIsa, listIsaTargets } from '../../../shared/api/mix.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { targetsInHelp } from '../ocloc/targets.ts';
import { clangPath } from '../source/clang.ts';
import { runCli, temporaryFolder, testApp } from '../../testing/app.ts';
import { classify } from './classify.ts';
import { readDisassembly } from './disassembly.ts';
import { readSections } from './elf.ts';
import { readLineTables } from './line-table.ts';

const has = (tool: string) => !spawnSync(tool, ['--help']).error;
const hasTools = has('ocloc') && has('iga64');

const SOURCE = `#include "root.h"
__attribute__((intel_reqd_sub_group_size(16)))
kernel void mirror(global const float *a, global float *out) {
  local float tile[64];
  int id = get_local_id(0);
  float value = a[id];
  tile[id] = root(value);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = tile[63 - id];
}
kernel void count(global int *bins) {
  atomic_inc(bins + get_global_id(0));
}`;
const HEADER = 'float root(float x) { return native_sqrt(x); }';

async function compile(source: string, fields: object, env = {}) {
  const { api } = testApp({ env });
  const files = { 'src/k.cl': source, 'src/root.h': HEADER };
  return followJob(api, await api.call(compileIsa, { source: 'src/k.cl', files, ...fields }));
}

describe.skipIf(!hasTools)('with Intel’s compiler', () => {
  test.each(['tgllp', 'acm-g10', 'pvc'])('each access on %s is at its source line', async (target) => {
    const { kernels } = await compile(SOURCE, { target, kernel: 'mirror' });
    expect(kernels).toMatchObject([{ name: 'mirror', simdWidth: 16, registers: 128, localBytes: 256, spillBytes: 0 }]);
    const { instructions, mix } = kernels[0];
    const accesses = instructions
      .filter((one) => one.class === 'memory')
      .map((one) => `${one.line} ${one.space} ${one.direction}`);
    expect(accesses).toEqual(
      expect.arrayContaining(['6 global read', '7 local write', '9 local read', '9 global write']),
    );
    expect(instructions.find(({ text }) => text.includes('signal barrier'))).toMatchObject({ class: 'sync', line: 8 });
    expect(instructions.find((one) => one.class === 'math')).toMatchObject({ line: null, header: 'root.h:1' });
    expect(instructions.at(-1)).toMatchObject({ class: 'control', text: expect.stringContaining('EOT') });
    expect(mix).toMatchObject({ math: 1, matrix: 0, 'memory.global.read': 1, 'memory.local.read': 1 });
  });

  test('the CLI gives every kernel of a file its lines, and compares targets', async () => {
    const cwd = temporaryFolder();
    writeFileSync(path.join(cwd, 'k.cl'), SOURCE);
    writeFileSync(path.join(cwd, 'root.h'), HEADER);
    const { kernels } = (await runCli(['isa', 'k.cl', '--target', 'acm-g10', '--json'], { cwd })).json();
    expect(kernels.map(({ name }) => name)).toEqual(['mirror', 'count']);
    expect(kernels[1].instructions.find(({ direction }) => direction === 'atomic')).toMatchObject({ line: 12 });

    const { stdout } = await runCli(['isa', 'k.cl', '--kernel', 'mirror', '--compare-target', 'tgllp'], { cwd });
    expect(stdout).toMatch(/^mirror +k.cl on acm-g10 +k.cl on tgllp\nSIMD width +16 +16\n/);
  });

  test('a device’s executed instructions come alongside, labelled', async () => {
    const cwd = temporaryFolder();
    writeFileSync(path.join(cwd, 'k.cl'), 'kernel void k(global int *a) { a[get_global_id(0)]++; }');
    const args = 'isa k.cl --counters --simulate arc --global 64 --arg a=64 --json'.split(' ');
    const { counters } = (await runCli(args, { cwd })).json();
    expect(counters.provenance).toBe('simulated');
    expect(counters.values.map(({ name }) => name)).toContain('XVE_INST_EXECUTED_SEND_ALL');
  });

  test('a kernel with more live values than registers spills', async () => {
    const each = (line: (i: number) => string) => Array.from({ length: 10 }, (_, i) => line(i)).join('\n');
    const { kernels } = await compile(
      `kernel void k(global float16 *a, int n) {
        int id = get_global_id(0);
        ${each((i) => `float16 v${i} = a[id + ${i} * n];`)}
        for (int j = 0; j < n; j++) { ${each((i) => `v${i} *= v${(i + 1) % 10};`)} }
        ${each((i) => `a[id + ${i} * n] = v${i};`)}
      }`,
      { target: 'acm-g10' },
    );
    expect(kernels[0].spillBytes).toBeGreaterThan(0);
    const { mix, lines, liveRegisters, privateBytes } = kernels[0];
    expect(mix['memory.scratch.write']).toBeGreaterThan(0);
    expect(sumOf(lines, ({ spills }) => spills)).toBe(mix['memory.scratch.write']);
    // The loop, which needs all ten vectors.
    expect(lines.find(({ line }) => line >= 13 && line <= 22)!.liveRegisters).toBeGreaterThan(100);
    expect(liveRegisters).toBeLessThanOrEqual(128);
    expect(privateBytes).toBe(0);
  });

  test.each(['acm-g10', 'tgllp'])('on %s, an array that is indexed by data is private memory', async (target) => {
    const source = `kernel void k(global const uint* in, global uint* out, int n) {
      uint g = get_global_id(0), few[2] = {g, n};
      uint bins[256];
      for (int i = 0; i < n; i++) bins[in[i + g] & 255] = i;
      uint found = bins[n & 255];
      out[g] = found + few[0] * few[1];
    }`;
    const [kernel] = (await compile(source, { target })).kernels;
    expect(kernel).toMatchObject({ privateBytes: 1024, spillBytes: 0, privateArrays: [{ name: 'bins', line: 3 }] });
    const accesses = kernel.instructions.filter(({ space }) => space && space !== 'payload');
    expect(new Set(accesses.map(({ line, space, direction }) => `${line} ${space} ${direction}`))).toEqual(
      new Set(['4 global read', '4 private write', '5 private read', '6 global write']),
    );
  });

  test('SPIR-V and a zebin give their kernels and lines, with the summary first', async () => {
    const cwd = temporaryFolder();
    writeFileSync(
      path.join(cwd, 'k.cl'),
      '\nkernel void count(global int *bins) {\n atomic_inc(bins + get_global_id(0));\n}',
    );
    const ocloc = (args: string) =>
      spawnSync('ocloc', `-file k.cl -options -g -output_no_suffix ${args}`.split(' '), { cwd });
    ocloc('-device pvc --format zebin -output k.out');
    ocloc('-device pvc -spv_only -output k');
    const isa = (...args: string[]) => runCli(['isa', ...args], { cwd });
    const { target, kernels } = (await isa('k.out', '--json')).json();
    expect(target).toBe('pvc');
    expect(kernels[0].instructions.find(({ direction }) => direction === 'atomic')).toMatchObject({ header: 'k.cl:3' });
    expect((await isa('k.spv', '--target', 'tgllp')).stdout).toMatch(/^count +tgllp\nSIMD width[^]*\n\/\/ k\.cl:3\n/);
    expect((await isa('k.out', '--target', 'tgllp')).stderr).toContain('for pvc, and not for tgllp');
    for (const file of ['k.out', 'k.spv']) {
      truncateSync(path.join(cwd, file), 202);
      expect(await isa(file)).toMatchObject({ code: 2, stderr: expect.stringContaining('cut short') });
    }
  });

  test.each([
    ['half needs no pragma', 'acm-g10', '', 'half twice(half x) { return x * 2.0h; }', 'o[0] = twice(o[1]);'],
    ['sub-groups build in OpenCL C 3.0', 'acm-g10', '-cl-std=CL3.0', '', 'o[0] = sub_group_reduce_add(o[1]);'],
    ['OpenCL C 3.0 builds for a GPU without images', 'pvc', '-cl-std=CL3.0', '', 'o[0] = 1;'],
    [
      'a function that clang lacks builds',
      'acm-g10',
      '-Werror',
      '',
      'o[0] = as_float(intel_sub_group_block_read_ul((global ulong*)o) > 0);',
    ],
  ])('as with ocloc itself, %s', async (_, target, options, head, body) => {
    const { kernels } = await compile(`${head}\nkernel void k(global float* o) { ${body} }`, { target, options });
    expect(kernels[0].mix['memory.global.write']).toBeGreaterThan(0);
  });

  test('offsets are those that iga64 prints', async () => {
    const cwd = temporaryFolder();
    const source = 'kernel void k(global float* a, int n) { for (int i = 0; i < n; i++) a[i] = sin(a[i]); }';
    writeFileSync(path.join(cwd, 'k.cl'), source);
    spawnSync('ocloc', '-file k.cl -device pvc --format zebin -output k.out -output_no_suffix'.split(' '), { cwd });
    writeFileSync(path.join(cwd, 'k.krn'), readSections(readFileSync(path.join(cwd, 'k.out'))).get('.text.k')!);
    const print = (...flags: string[]) =>
      String(spawnSync('iga64', ['-d', '-p=12p72', ...flags, 'k.krn'], { cwd }).stdout);
    const expected = [...print('-Xprint-pc').matchAll(/^\/\* \[(\w+)\]/gm)].map(([, pc]) => parseInt(pc, 16));
    const offsets = readDisassembly(print(), [], 'k.cl').instructions.map(({ offset }) => offset);
    expect(offsets.length).toBeGreaterThan(100);
    expect(offsets).toEqual(expected.slice(0, offsets.length));
  });

  test('refusals name their cause', async () => {
    await expect(compile(SOURCE, { target: 'acm' })).rejects.toMatchObject({
      kind: 'input',
      fix: expect.stringContaining('acm-g10?'),
    });
    const precise = 'kernel void k(global double *a) { a[0] *= 3; }';
    await expect(compile(precise, { target: 'tgllp' })).rejects.toThrow(/k\.cl:1:.*double precision/);
    await expect(compile(SOURCE, {}, { PATH: '/nowhere' })).rejects.toThrow('needs ocloc');
  });

  test('the targets are those of the installed compiler', async () => {
    const { targets } = await testApp().api.call(listIsaTargets, {});
    expect(targets.map(({ name }) => name)).toEqual(expect.arrayContaining(['tgllp', 'acm-g10', 'pvc']));
  });

  test.skipIf(!has('llvm-dwarfdump-14'))('the line table reads as LLVM reads it', () => {
    const cwd = temporaryFolder();
    writeFileSync(
      path.join(cwd, 'k.cl'),
      SOURCE.replace(/kernel void count[^]*/, '').replace('{', `{${'\n'.repeat(300)}`),
    );
    writeFileSync(path.join(cwd, 'root.h'), HEADER);
    spawnSync('ocloc', '-file k.cl -device pvc --format zebin -options -g -output k -output_no_suffix'.split(' '), {
      cwd,
    });
    const dump = spawnSync('llvm-dwarfdump-14', ['--debug-line', 'k'], { cwd }).stdout.toString();
    const expected = [...dump.matchAll(/^(0x\w{16}) +(\d+)(.*)/gm)].map(([, offset, line, flags]) => ({
      offset: Number(offset),
      line: flags.includes('end_sequence') ? 0 : Number(line),
    }));
    expect(expected.length).toBeGreaterThan(5);
    expect(readLineTables(readSections(readFileSync(path.join(cwd, 'k'))))[0]).toMatchObject(expected);
  });
});

test('a line table of DWARF 5 gives the same rows as one of DWARF 4, in a file that is not linked', () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'twice.h'), 'static int twice(int x) {\n  return 2 * x;\n}');
  writeFileSync(path.join(cwd, 'k.c'), '#include "twice.h"\nint f(int x) {\n  return twice(x);\n}');
  const clang = clangPath(process.env)!;
  const [four, five] = [4, 5].map((version) => {
    spawnSync(clang, [`-gdwarf-${version}`, '-c', '-o', 'k.o', 'k.c'], { cwd });
    const [rows] = readLineTables(readSections(readFileSync(path.join(cwd, 'k.o'))));
    return rows.map(({ offset, file, line }) => `${offset} ${path.basename(file)}:${line}`);
  });
  expect(five).toEqual(four);
  expect(five.map((row) => row.split(' ')[1])).toEqual(expect.arrayContaining(['k.c:3', 'twice.h:2']));
});

test('families, steppings and prose are not targets', () => {
  const help =
    '<device_type> can be: tgllp, bmg-g21, bmg-g21-a0, gen12lp, xe, xe3p, xe2-hpg, ip version  or hexadecimal value\n' +
    'Deprecated notation that is still supported:\n<device_type> can be: arl, lnl';
  expect(targetsInHelp(help).map(({ name }) => name)).toEqual(['tgllp', 'bmg-g21', 'arl', 'lnl']);
});

test.each([
  ['(W) add (1|M0) r4.1<1>:d r4.1<0;1,0>:d 1:w', 'scalar'],
  ['(W&~f0.0) sel (16|M16) r5.0<1>:f r6.0<1;1,0>:f 0.0:f', 'vector'],
  ['dpas.8x8 (16|M0) r10:f r10:f r20:hf r30.0:hf', 'matrix'],
  ['(~f1.0) goto.b (32|M0) L616 L464', 'control'],
  ['sync.nop null {$2.dst}', 'sync'],
  [
    'sends (8|M0) null:ud r7 r4 0x4A 0x020300FE // wr:1+1, rd:0; hdc.dc0; byte scattering write 8b',
    'memory local write',
  ],
  ['send.dc0 (16|M0) r3 r2 null 0x0 0x022C12FE // wr:1h+0, rd:2; hword scratch block read x2', 'memory scratch read'],
  [
    'send.dc1 (8|M0) null r8 r4 0x40 0x040487FF // wr:2+1, rd:0; untyped a64 atomic int32 integer add',
    'memory global atomic',
  ],
  [
    'send.ugm (1|M0) null r2 r116:2 a0.2 0x4200E504 // wr:1+2, rd:0; store.ugm.d32x32t.a32.ss[a0.2]',
    'memory scratch write',
  ],
  ['send.ugm (16|M0) null r6 null:0 0x0 0x08000580 // wr:4+0, rd:0; load.ugm.d32.a64', 'memory global read'],
  ['send.smpl (16|M0) r9 r7 null 0x0 a0.0', 'memory image read'],
])('%s is %s', (text, expected) => {
  expect(Object.values(classify(text)).join(' ')).toBe(expected);
});
