// The tracer on Intel's real driver and SYCL runtime. Over the stand-in, each launch takes the planted time or more.
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { openClProgram, ownTimesIn, spansOnHostClock } from '../server/tracing/testing/opencl-program.ts';
import { readZebin } from '../server/kernels/isa/zebin.ts';
import { RecordingFile } from '../server/recordings/file/recording-file.ts';
import { findCode } from '../server/recordings/traced-code.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import { Machine, syclEnv, syclProgram } from './machine.ts';
import { testMachine } from './test-machine.ts';

const KERNEL_NS = 200_000;
const [xe, i915] = [new Machine('xe'), new Machine('i915')];
for (const machine of [xe, i915]) machine.plant({ 'kernel-us': KERNEL_NS / 1000 });
afterAll(() => Promise.all([xe.close(), i915.close()]));

async function trace(machine: Machine, program: string[], options = {}) {
  const output = path.join(machine.folder, `${crypto.randomUUID()}.zescope`);
  const run = await machine.zescope(
    ['record', '--trace', '--no-counters', '--json', '-o', output, '--', ...program],
    options,
  );
  expect(run.code, run.stderr).toBe(0);
  const { kernels, trace, warnings } = run.json();
  expect([trace.untimed, warnings]).toEqual([0, []]);
  const calls = Object.fromEntries(kernels.map(({ name, calls }) => [name, calls]));
  return { output, hostCalls: run.json().hostCalls, kernels, calls, printed: run.stderr.trim().split('\n') };
}

describe.each([
  ['v1', 'root'],
  ['v2', 'user'],
] as const)('SYCL under the %s adapter, as %s', (adapter, as) => {
  const styles = ['Dropped', 'Awaited', 'Eventless', 'Chained', 'Independent', 'Profiled', 'Polled', 'Copied'];
  styles.push('Threaded', 'Recorded', 'Branched');
  const args = [...styles.map((style) => style.toLowerCase()), 'buffered', 'updated'];
  const names = [...[...styles, 'Original', 'Replacement'].map((style) => `Add<${style}>`), 'Buffered'];

  test('every launch of every style is timed, and a profiling queue still gives the kernels’ own times', async () => {
    const count = 300;
    const { output, hostCalls, kernels, calls, printed } = await trace(
      xe,
      [syclProgram('launches'), `${count}`, ...args],
      {
        as,
        env: syclEnv(adapter),
      },
    );

    expect(calls).toEqual({
      ...Object.fromEntries(names.map((name) => [name, count])),
      // The program clears its cell before each style, and reads it afterwards.
      'Fill memory': args.length,
      'Copy device to host': count + args.length,
    });
    for (const { name, minNs } of kernels.filter(({ name }) => names.includes(name)))
      expect(minNs, name).toBeGreaterThanOrEqual(KERNEL_NS);
    const { profiledNs } = printed.map((line) => JSON.parse(line)).find(({ style }) => style === 'profiled');
    // The runtime rounds a tick from 52.083 ns to 52.
    expect(profiledNs / kernels.find(({ name }) => name === 'Add<Profiled>').totalNs).toBeCloseTo(1, 2);

    expect(hostCalls.map(({ name }) => name)).toContain('zeModuleCreate');
    // What the driver says of a kernel is what its kept binary says.
    RecordingFile.use(output, (recording) => {
      const { symbol, module, addresses } = findCode(recording, 'Add<Awaited>');
      const { facts, stated } = readZebin(Buffer.from(module, 'base64')).kernels.find((it) => it.facts.name === symbol);
      let details;
      recording.timeline.replay({ span: (span) => span.name === 'Add<Awaited>' && (details = span.details) });
      expect(details).toMatchObject({
        simd: facts.simdWidth,
        registers: facts.registers,
        spillBytes: stated.spillBytes,
      });
      expect(addresses.map((address) => address % 64)).toEqual([0]);
    });
  });

  // The stand-in has no counters and computes nothing, so this runs on the simulated driver.
  test('every launch is counted under --per-kernel, and the program’s results are right', async () => {
    const count = 100;
    const flags = ['--simulate', 'bmg', '--per-kernel', '-e', 'GpuTime', '--json', '-o', 'run.zescope'];
    const run = await testMachine('xe', { pluggedIn: false }).zescope(
      ['record', ...flags, '--', syclProgram('launches'), `${count}`, ...args],
      { as, env: syclEnv(adapter) },
    );
    expect(run.code, run.stderr).toBe(0);
    const sums = run.stderr.match(/(?<="sum":)\d+/g).map(Number);
    expect(sums).toEqual(args.map((style) => (style === 'updated' ? 2 * count : count)));
    const { kernels, series, trace, warnings } = run.json();
    expect([trace.untimed, warnings]).toEqual([0, []]);
    expect(names.map((name) => kernels.find((kernel) => kernel.name === name).calls)).toEqual(names.map(() => count));
    expect(series.find(({ name }) => name === 'GpuTime').count).toBe(names.length * count);
  });
});

const SCALE = 'void scale<float>(float*)';

test('on xe, no append or poll waits for the device, and graphs and changed lists lose no launch', async () => {
  const styles = ['held-back', 'graph-by-name', 'graph', 'changed', 'own-events', 'reset-elsewhere', 'profiled'];
  const { calls, printed } = await trace(xe, tracedProgram(xe.folder).linked(...styles));
  expect(calls).toEqual({
    increment: 100 + 11 + 11 + 1 + 3 + 1 + 1,
    [SCALE]: 100 + 10 + 10 + 1 + 3,
    'app::Stencil': 100 + 10 + 10 + 2 + 3,
  });
  expect(Number(printed[0].replace('profiled', ''))).toBeGreaterThanOrEqual(KERNEL_NS);
});

test('on i915 under Debian 12’s driver, immediate and regular lists lose no launch', async () => {
  const styles = ['immediate', 'synchronous', 'self-timed', 'regular', 'twice'];
  const { calls } = await trace(i915, tracedProgram(i915.folder).opening(...styles));
  expect(calls).toEqual({
    increment: 4 + 1 + 5 + 2,
    [SCALE]: 4 + 1 + 5 + 1,
    'app::Stencil': 4 + 6,
  });
});

test.each([
  ['xe', xe],
  ['i915', i915],
])(
  'on %s, Intel’s OpenCL driver gives each command its event’s time, on the GPU that Level Zero lists',
  async (_, machine) => {
    const { output, printed } = await trace(machine, openClProgram('gpu', 'commands'));
    const [own, { work }] = [ownTimesIn(printed.join('\n')), spansOnHostClock(output)];
    expect(own).toHaveLength(9);
    expect(work.map(({ startNs, endNs }) => endNs - startNs)).toEqual(own.map(({ startNs, endNs }) => endNs - startNs));
    expect(work.filter(({ startNs, endNs }, at) => startNs < own[at].beforeNs || endNs > own[at].afterNs)).toEqual([]);
    expect(work[1].details).toMatchObject({ simd: expect.any(Number), spillBytes: 0, slmBytes: 0 });
    if (machine !== xe) return;
    expect(work[1].details).toMatchObject({ registers: 128 });
    const { module } = RecordingFile.use(output, (recording) => findCode(recording, 'multiply'));
    expect(readZebin(Buffer.from(module, 'base64')).kernels).toMatchObject([{ facts: { name: 'multiply' } }]);
  },
);

test('SYCL over OpenCL has its kernels and its copies of unified memory, each once', async () => {
  const env = { ...syclEnv('v2'), ONEAPI_DEVICE_SELECTOR: 'opencl:gpu', OCL_ICD_VENDORS: '/etc/OpenCL/vendors' };
  const { calls } = await trace(xe, [syclProgram('launches'), '50', 'copied', 'independent'], { env });
  expect(calls).toEqual({ 'Add<Copied>': 50, 'Add<Independent>': 50, 'Fill memory': 2, 'Copy device to host': 52 });
});
