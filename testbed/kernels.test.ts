// Kernels under Intel's current compiler and driver. Nothing executes over the stand-in, so no result is checked here.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { RECORDED_VERSION, recordedNames } from '../server/kernels/ocloc/recorded.ts';
import { LOCATION } from '../server/kernels/runner/record-layout.ts';
import type { IsaResult } from '../shared/kernels/isa/listing.ts';
import { accounts, type Machine, type RunOptions } from './machine.ts';
import { testMachine } from './test-machine.ts';

async function ask(machine: Machine, source: string, command: string, options?: RunOptions) {
  writeFileSync(path.join(machine.folder, 'k.cl'), source);
  const [name, ...flags] = command.split(' ');
  const { code, stdout, stderr, json } = await machine.zescope([name, 'k.cl', ...flags, '--json'], options);
  expect(code, stdout + stderr).toBe(0);
  return json();
}

const SMALL = '--global 64 --local 32 --repeats 1 --warmup 1';
const TIMED = `kernel void k(global ulong* t) {
  t[2 * get_global_id(0)] = intel_get_cycle_counter();
  t[2 * get_global_id(0) + 1] = intel_get_cycle_counter();
}`;

describe('the intrinsics', () => {
  const IDS = ['slice_id', 'dual_subslice_id', 'subslice_id', 'eu_id', 'eu_thread_id'] as const;
  // One kernel, so that each target compiles once. Each intrinsic has a line to itself.
  const LINES = [...IDS, 'hw_thread_id', 'active_channel_mask', 'cycle_counter', 'control_register', 'pause'];
  const sourceFor = (target: string) => {
    const calls = LINES.slice(0, -1).map((name) => `intel_get_${name}(${name === 'control_register' ? 0 : ''})`);
    const stores = calls.map((call, at) => `o[${64 * at}] = ${call};`);
    const pause = target === 'pvc' ? '' : 'intel_eu_thread_pause(64);';
    return ['kernel void k(global ulong* o) {', ...stores, pause, '}'].join('\n');
  };
  const widthOf = (mask: number) => mask.toString(2).replaceAll('0', '').length;

  test.each([
    ['dg2', true],
    ['pvc', true],
    ['mtl', true],
    ['bmg', false],
    ['lnl', false],
    ['ptl', false],
  ])('on %s each reads its register, and the ids fit the probes’ record', async (target, hasDual) => {
    const { kernels, notes }: IsaResult = await ask(testMachine(), sourceFor(target), `isa --target ${target}`);
    const codeOf = (name: string) =>
      kernels[0].instructions.flatMap(({ line, text }) => (line === LINES.indexOf(name) + 2 ? text : [])).join('\n');
    /** The bits of the state register that an id is made of. */
    const [slice, dual, subslice, eu, thread] = IDS.map((id) =>
      Number(/and .* sr0\.0\S* (0x\w+)/.exec(codeOf(id))?.[1] ?? 0),
    );

    expect(dual !== 0).toBe(hasDual);
    expect(notes.some((note) => note.includes('intel_get_dual_subslice_id'))).toBe(!hasDual);
    // On pvc, the dual-subslice id is the subslice id again.
    const masks = [...new Set([slice, subslice, eu, thread, ...(hasDual ? [dual] : [])])];
    expect(masks).not.toContain(0);
    expect(masks.reduce((all, mask) => all | mask)).toBe(masks.reduce((all, mask) => all + mask));
    expect(widthOf(slice)).toBeLessThanOrEqual(32 - LOCATION.slice);
    expect(widthOf(dual)).toBeLessThanOrEqual(LOCATION.slice - LOCATION.dualSubslice);
    expect(widthOf(subslice)).toBeLessThanOrEqual(LOCATION.dualSubslice - LOCATION.subslice);
    expect(widthOf(eu)).toBeLessThanOrEqual(LOCATION.subslice - LOCATION.core);
    expect(widthOf(thread)).toBeLessThanOrEqual(LOCATION.core - LOCATION.slot);

    expect(codeOf('hw_thread_id')).toContain('sr0.0');
    expect(codeOf('active_channel_mask')).toContain('sr0.2');
    expect(codeOf('cycle_counter')).toContain('tm0.0');
    expect(codeOf('control_register')).toContain('cr0.0');
    expect(codeOf('pause').includes('tm0.4')).toBe(target !== 'pvc');
    expect(kernels[0].instructions.at(-1)?.text).toContain('EOT');
  });

  test('the probes leave out the dual-subslice id on the B580', async () => {
    const machine = testMachine();
    await ask(machine, 'kernel void k(global int* o) { *o = 1; }', `run ${SMALL} --arg o=1 --save-source probed.cl`);
    const { stdout } = await machine.run(['cat', 'probed.cl']);
    expect(stdout).toContain('intel_get_subslice_id()');
    expect(stdout).not.toContain('dual_subslice');
  });
});

describe('a run', () => {
  test.each(accounts)('as %s, of a kernel that times itself, says that its records are empty', async (as) => {
    const result = await ask(testMachine(), TIMED, `run ${SMALL} --arg t=128 --timing t:start,end`, { as });
    expect(result).toMatchObject({
      hardware: { ipVersion: expect.stringMatching(/^20\.1\./), extensions: expect.arrayContaining(['cl_khr_fp64']) },
      facts: { registers: 128 },
      threads: null,
      threadsMissing: { message: expect.stringContaining('did not execute') },
    });
  });

  test('with large registers has half the threads', async () => {
    const { hardware, context, facts, threadsMissing } = await ask(
      testMachine(),
      TIMED,
      `run ${SMALL} --arg t=128 --options=-cl-intel-256-GRF-per-thread`,
    );
    expect(facts.registers).toBe(256);
    expect(context.resources.largeRegisters.threadsPerUnit).toBe(
      (hardware.slotsPerCore * hardware.coresPerCluster) / 2,
    );
    expect(threadsMissing.message).toContain('The probes wrote nothing');
  });

  test('with no ocloc is compiled by the driver, with the recorded extensions', async () => {
    const source = `#ifdef cl_intel_subgroup_2d_block_io\n${TIMED}\n#endif`;
    const env = { ZESCOPE_OCLOC: '/nowhere/ocloc' };
    const { probe, notes } = await ask(testMachine(), source, `run ${SMALL} --arg t=128`, { env });
    expect(probe.facts.simdWidth).toBeGreaterThanOrEqual(16);
    expect(notes).toContainEqual(expect.stringContaining('recorded from ocloc'));
  });

  test('on PoCL gives the right answer and its threads', async () => {
    const source = 'kernel void k(global int* o) { o[get_global_id(0)] = 7; }';
    const { buffers, threads } = await ask(
      testMachine(),
      source,
      `run ${SMALL} --arg o=64 --device cpu --options=-cl-std=CL3.0`,
    );
    expect([buffers.o.sum, threads.count]).toEqual([7 * 64, 2]);
  });
});

describe('assembly', () => {
  test('is for the machine’s GPU unless a target is named, with accesses at their lines', async () => {
    const source = `kernel void k(global float* a) {
      local float tile[64];
      tile[get_local_id(0)] = a[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      a[get_global_id(0)] = tile[63 - get_local_id(0)];
    }`;
    const { target, kernels }: IsaResult = await ask(testMachine(), source, 'isa', { as: 'user' });
    expect(target).toBe('bmg-g21');
    const accesses = kernels[0].instructions.filter(({ space }) => space && space !== 'payload');
    expect(new Set(accesses.map(({ line, space, direction }) => `${line} ${space} ${direction}`))).toEqual(
      new Set(['3 global read', '3 local write', '5 local read', '5 global write']),
    );
  });

  test('is of the branch that uses Intel’s matrix extension', async () => {
    const source = `__attribute__((intel_reqd_sub_group_size(16)))
    kernel void k(global const short8* a, global const int8* b, global float8* c) {
      size_t i = get_global_id(0);
    #if defined(cl_intel_subgroup_matrix_multiply_accumulate) && defined(__opencl_c_ext_fp32_global_atomic_add)
      c[i] = intel_sub_group_bf16_bf16_matrix_mad_k16(a[i], b[i], c[i]);
    #endif
    }`;
    const { kernels } = await ask(testMachine(), source, 'isa --target bmg --options=-cl-std=CL3.0');
    expect(kernels[0].mix.matrix).toBe(1);
  });
});

test('the recorded extensions are ocloc’s own', async () => {
  const machine = testMachine();
  const ocloc = async (...args: string[]) => (await machine.run(['ocloc', ...args])).stdout.trim();
  const isRecordedOne = (await ocloc('--version')) === RECORDED_VERSION;
  for (const ipVersion of ['12.55.8', '12.60.7', '12.71.4', '20.1.4', '20.4.4', '30.0.4']) {
    const listed = (await ocloc('query', 'CL_DEVICE_EXTENSIONS', '-device', ipVersion)).split(' ').sort();
    const recorded = recordedNames(ipVersion).filter((name) => name.startsWith('cl_'));
    // A later ocloc adds and drops a few, which is no fault of the record.
    const shared = recorded.filter((name) => listed.includes(name));
    if (isRecordedOne) expect(recorded.sort()).toEqual(listed);
    else expect(shared.length).toBeGreaterThan(0.8 * recorded.length);
  }
});
