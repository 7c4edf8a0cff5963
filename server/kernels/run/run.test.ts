import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { getGeneratedSource, listExamples, runKernel, sweepKernel, viewBuffer } from '../../../shared/api/kernels.ts';
import type { Span } from '../../../shared/model/sink.ts';
import { OWNER } from '../../app/users.ts';
import { arbiter } from '../../devices/arbiter.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { feed } from '../../live/feed.ts';
import { LoadedLaunch } from './loaded-launch.ts';
import { runPrepared } from './run.ts';
import { withDevice } from './session.ts';
import { launchOf, run } from '../testing/launches.ts';

const awkward = launchOf(readFileSync(new URL('../testing/awkward.cl', import.meta.url), 'utf8'), {
  kernel: 'awkward',
  global: 64,
  args: { n: 40, out: '64:-1' },
  regions: [
    { name: 'loop', firstLine: 29, lastLine: 33 },
    { name: 'step', firstLine: 30, lastLine: 32 },
  ],
});
/** 2 × (0 + … + 39) + 3 × 40 − 24. */
const AWKWARD_SUM = 1656;

function expectAwkwardRun({ buffers, probe, threads, tables }: Awaited<ReturnType<typeof run>>) {
  expect(buffers.out.sum).toBe(AWKWARD_SUM);
  expect(probe?.outputs.verdict).toBe('identical');
  expect(threads?.invalid).toBe(0);
  const [{ group, regions, start, end }] = tables;
  expect(regions).toMatchObject([
    { name: 'loop', parent: null },
    { name: 'step', parent: 0 },
    { name: 'helper', parent: 1 },
  ]);
  const [first, last] = [group!.indexOf(0), group!.indexOf(3)];
  expect(regions!.map(({ count }) => [count[first], count[last]])).toEqual([
    [1, 0],
    [5, 0],
    [3, 0],
  ]);
  const nested = [Number(end[first] - start[first]), ...regions!.map(({ cycles }) => cycles[first])];
  expect(nested.at(-1)).toBeGreaterThan(0);
  return nested;
}

test('an unedited kernel takes probes and regions, and each launch reaches the timeline', async () => {
  const { app, api } = testApp();
  const spans: Span[] = [];
  app.get(feed).subscribe({ span: (span) => spans.push(span) });
  const result = await run(api, awkward);

  const nested = expectAwkwardRun(result);
  expect(nested).toEqual(nested.toSorted((a, b) => b - a));
  expect(result).toMatchObject({ local: [16], provenance: 'measured', threads: { count: 4 }, time: { repeats: 3 } });
  expect(spans.map(({ startNs, endNs }) => Number(endNs - startNs))).toEqual(
    expect.arrayContaining(result.time.samplesNs),
  );
  expect(await api.call(viewBuffer, { run: result.id, name: 'out', offset: 39, limit: 2 })).toEqual({
    count: 64,
    columns: ['value'],
    rows: [[79], [-1]],
  });
  expect((await api.call(getGeneratedSource, { launch: awkward, device: 'cpu' })).text).toContain(
    'zescope_leave(zescope); }',
  );
});

test('the same kernel runs through Level Zero, with its counters in as many passes as they need', async () => {
  const simulator = testSimulator('arc');
  const { api } = testApp({ simulate: simulator.model, env: simulator.env });
  const events = ['XVE_STALL_SBID', 'SLM_BANK_CONFLICT_COUNT'];
  const result = await run(api, awkward, { device: 0, events });
  expectAwkwardRun(result);
  expect(result).toMatchObject({
    provenance: 'simulated',
    threads: { count: 4 * Math.ceil(16 / result.facts.simdWidth!) },
  });
  expect(result.facts.spillBytes).toBeUndefined();
  expect(result.counters?.map(({ name }) => name).sort()).toEqual(events.toSorted());
  expect(simulator.read().violations).toEqual([]);
});

test('the self-timed example shows its planted work-groups', async () => {
  const { api } = testApp();
  const { examples } = await api.call(listExamples, {});
  const { findings, probe, threads } = await run(api, examples[0].launch, { repeats: 5 });
  expect(probe).toBeNull();
  expect(threads).toMatchObject({ count: 256, invalid: 0 });
  expect(findings.find(({ kind }) => kind === 'stragglers')?.groups).toEqual(
    Array.from({ length: 16 }, (_, at) => 16 * at + 15),
  );
});

test('all ten intrinsics run, undeclared or declared in the body, and every repeat starts from what the setup left', async () => {
  const source = `
    kernel void fill(global ulong* t) { t[0] = 1000; }
    kernel void k(global ulong* t) {
      ulong __attribute__((overloadable)) intel_get_cycle_counter();
      const ulong start = intel_get_cycle_counter();
      intel_eu_thread_pause(100);
      t[1] = t[0] + (intel_get_cycle_counter() - start >= 3200) + intel_get_active_channel_mask();
      t[0] += 1 + (intel_get_control_register(0) + intel_get_dual_subslice_id() + intel_get_subslice_id() + intel_get_eu_thread_id());
      printf("%d\\n", intel_get_hw_thread_id() + intel_get_slice_id() + intel_get_eu_id() < 65536);
    }`;
  const given = launchOf(source, {
    kernel: 'k',
    args: { t: 2 },
    timing: 't:start,end',
    setup: [{ kernel: 'fill', global: 1 }],
  });
  const { tables, notes, printed } = await run(testApp().api, given);
  expect(tables.map(({ start, end }) => [start[0], end[0]])).toEqual(Array(3).fill([1001n, 1002n]));
  expect(notes).toContain('intel_get_control_register has no counterpart on this device, and gives 0.');
  expect(printed).toBe('1\n');
});

test('a kernel whose plain runs differ is not blamed on the probes', async () => {
  const { probe } = await run(
    testApp().api,
    launchOf('kernel void k(global ulong* t) { *t = intel_get_cycle_counter(); }', { args: { t: 1 } }),
  );
  expect(probe?.outputs).toMatchObject({ verdict: 'unstable', buffers: ['t'] });
});

describe('probes that change a kernel', () => {
  // The probes' parameter hides this constant, which lets the kernel tell whether it has them.
  const launchWith = (statement: string) =>
    launchOf(
      `constant char zescope_records = 0;\nkernel void k(global int* a) { if (sizeof zescope_records > 1) ${statement}; }`,
      { args: { a: 1 } },
    );

  test('are caught by the output check', async () => {
    const { probe } = await run(testApp().api, launchWith('a[0] = 7'), { repeats: 1 });
    expect(probe?.outputs).toMatchObject({ verdict: 'different', message: 'The outputs differ: a[0] is 7 against 0.' });
  });

  test('are given up if they crash it, and it is still timed', async () => {
    const { time, threadsMissing, notes } = await run(testApp().api, launchWith('a[1 << 28] = 7'));
    expect([time.repeats, threadsMissing?.reason]).toEqual([3, 'failed']);
    expect(notes).toEqual(['fenced', 'inline'].map((form) => expect.stringContaining(`"${form}" was given up`)));
    for (const note of notes) expect(note).toContain('crashed (SIGSEGV) on reading or writing element 268435456 of a');
  });
});

describe('a bad kernel costs only its job', () => {
  const source = `kernel void k(global volatile int* a, long at, local int* tile) { do a[at] = 1; while (a[0] == 7); }`;
  const launchWith = (args: object) => launchOf(source, { args: { a: 100, at: 1, tile: 1, ...args } });

  test('and the message names the cause', async () => {
    const { app, api } = testApp();
    const failures: [object, string][] = [
      [{ at: 100 }, 'wrote to element 100 of a, past the end of its 100 elements'],
      [{ at: -1 }, 'wrote to element -1 of a, before the start'],
      [{ at: 50_000_000 }, 'crashed (SIGSEGV) on reading or writing element 50000000 of a'],
      [{ a: '1<<40' }, 'The buffer a is too large'],
      [{ tile: '1<<30' }, 'k needs 4 GiB of local memory'],
    ];
    for (const [args, message] of failures) await expect(run(api, launchWith(args))).rejects.toThrow(message);
    await expect(run(api, launchWith({ a: '100:7' }), { timeoutSeconds: 0.1 })).rejects.toThrow(
      'within its deadline of 0.1 s',
    );
    expect(app.get(arbiter).leases()).toEqual([]);
  });

  test('and cancelling it lets the next one in the queue run', async () => {
    const { api } = testApp();
    const stop = new AbortController();
    const endless = await api.call(runKernel, {
      device: 'cpu',
      launch: launchWith({ a: '100:7' }),
      timeoutSeconds: 3600,
    });
    const next = run(api, launchWith({}), { probes: false });
    const onProgress = ({ message }: { message: string }) => message.startsWith('Launching') && stop.abort();
    await expect(followJob(api, endless, { signal: stop.signal, onProgress })).rejects.toMatchObject({
      kind: 'cancelled',
    });
    expect((await next).buffers.a.sum).toBe(1);
  });
});

test('a sweep checks each point’s outputs, and outlives one that crashes', async () => {
  const { api } = testApp();
  const launch = launchOf('kernel void k(global int* a) { a[get_global_id(0) * STRIDE] = 1; }', {
    global: 8,
    local: 8,
    defines: { STRIDE: 1 },
    args: { a: 16 },
  });
  const request = { launch, device: 'cpu', repeats: 1, locals: [8, 3], defines: { STRIDE: [1, 9_000_000, 2] } };
  const { points } = await followJob(api, await api.call(sweepKernel, request));
  expect(
    points.map(({ local, defines, outputs, error }) => [local, defines.STRIDE, outputs?.verdict ?? error?.message]),
  ).toEqual([
    [[8], 1, 'identical'],
    [[8], 2, 'different'],
    [[8], 9_000_000, expect.stringContaining('Out of bounds')],
    ...[1, 9_000_000, 2].map((stride) => [[3], stride, expect.stringContaining('does not divide')]),
  ]);
});

test('a launch is timed on the buffers of the one beside it only if they hold the same inputs', async () => {
  const source = 'kernel void k(global int* a) { *a += 1; }';
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report: () => {} };
  await withDevice(testApp().app, { device: 'cpu', timeoutSeconds: 120 }, context, async (session) => {
    const load = async (a) =>
      LoadedLaunch.load(session, await session.prepare(launchOf(source, { global: 1, args: { a } })));
    const [base, same, other] = [await load('1:5'), await load('1:5'), await load('1:6')];
    const calls = vi.spyOn(session, 'call');
    await same.timerBeside(base)();
    await other.timerBeside(base)();
    expect(calls.mock.calls.map(([method, { buffers }]) => [method, buffers])).toEqual([
      ['reset', base.buffers],
      ['launch', base.buffers],
      ['reset', other.buffers],
      ['launch', other.buffers],
    ]);
  });
});

test('a cancelled sweep keeps the points that it measured', async () => {
  const { api } = testApp();
  const launch = launchOf('kernel void k(global volatile int* a) { while (*a < STEPS) *a += STEPS < 3; }', {
    global: 1,
    local: 1,
    defines: { STEPS: 1 },
    args: { a: 1 },
  });
  const request = { launch, device: 'cpu', repeats: 1, timeoutSeconds: 120, defines: { STEPS: [2, 3, 4] } };
  const stop = new AbortController();
  const { points, untried } = await followJob(api, await api.call(sweepKernel, request), {
    signal: stop.signal,
    // That point never ends.
    onProgress: ({ message }) => message.startsWith('Point 2 of') && stop.abort(),
  });
  expect(points.map(({ defines }) => defines.STEPS)).toEqual([1, 2]);
  expect(untried).toBe(2);
});

test('a sweep’s first point is the baseline of a launch that needs its define and local size', async () => {
  const { api } = testApp();
  const launch = launchOf('kernel void k(global int a[SIZE]) { *a = 1; }', { global: 'local0', args: { a: 1 } });
  const request = { launch, device: 'cpu', repeats: 1, locals: [1], defines: { SIZE: [4] } };
  const { points } = await followJob(api, await api.call(sweepKernel, request));
  expect(points).toMatchObject([{ baseline: true, local: [1], defines: { SIZE: 4 } }]);
});

test('a kernel’s own records that cannot be of one clock are aligned by first starts', async () => {
  const source = `kernel void k(global ulong4* t) {
    const ulong i = get_global_id(0), start = (i % 2 + 1 << 50) + 100 * (i / 2);
    t[i] = (ulong4)(start, start + 100, i % 2, 0);
  }`;
  const given = launchOf(source, { global: 8, args: { t: 8 }, timing: 't:start,end,core,unused' });
  const { threads } = await run(testApp().api, given);
  expect(threads).toMatchObject({ spanCycles: 400, alignment: { method: 'first-starts' } });
});

test('a write out of bounds points at a return by id that comes before a barrier', async () => {
  const source = `kernel void k(global int* a) {
    if (get_global_id(0) >= 4) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = 1;
  }`;
  await expect(run(testApp().api, launchOf(source, { global: 4, args: { a: 3 } }))).rejects.toMatchObject({
    message: expect.stringContaining('Out of bounds'),
    fix: expect.stringContaining('return at line 2, before a barrier'),
  });
});

describe('a kernel that times itself in plain buffers', () => {
  // The counter is read but does not decide the times, so that they are known: work-group 7 takes 8 times as long.
  const launchWith = (stores, timing, count = 32) =>
    launchOf(
      `kernel void k(global ulong* a, global ulong* b) {
        const size_t g = get_group_id(0);
        const ulong t0 = !intel_get_cycle_counter() + (1ul << 50) + 1000 * g, t1 = t0 + (g == 7 ? 80000 : 10000);
        ${stores}
      }`,
      { global: 32, local: 1, args: { a: count, b: count }, timing },
    );
  const [APART, DURATIONS] = ['a[g] = t0; b[g] = t1;', 'a[g] = t1 - t0;'];

  test.each([
    [APART, 'a:start,b:end'],
    [DURATIONS, 'a:cycles'],
  ])('as "%s" is read as %s', async (stores, timing) => {
    const { threads, findings } = await run(testApp().api, launchWith(stores, timing));
    expect(threads).toMatchObject({ count: 32, invalid: 0, cycles: { median: 10_000, max: 80_000 } });
    expect(findings).toMatchObject([{ kind: 'stragglers', groups: [7] }]);
  });

  test.each([
    [APART, 'b:start,end', 32, 'one value for each work-group', 'a:start,b:end'],
    [DURATIONS, 'a:start,end', 100, 'one value for each work-group', 'a:cycles'],
    [APART, 'a:cycles', 32, 'far longer than the launch', 'a:start,b:end'],
  ])('as "%s" is not read as %s', async (stores, timing, count, why, right) => {
    await expect(run(testApp().api, launchWith(stores, timing, count))).rejects.toMatchObject({
      message: expect.stringContaining(why),
      fix: expect.stringContaining(`--timing ${right}`),
    });
  });
});

test.each([0, 'cpu'])('a region may last over 2^32 cycles, and begin that late, on device %s', async (device) => {
  const simulator = testSimulator('arc');
  const { app } = testApp({ simulate: simulator.model, env: simulator.env });
  const source = 'kernel void k(global volatile ulong* now) {\n*now = 1ul << 33;\n*now = 1ul << 35;\n}';
  const launch = launchOf(source, { args: { now: '1:1024' }, regions: [{ name: 'r', firstLine: 3, lastLine: 3 }] });
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report() {} };
  const { tables } = await withDevice(app, { device, timeoutSeconds: 120 }, context, async (session) => {
    const prepared = await session.prepare(launch);
    // The probes read the kernel's own buffer as their counter.
    const [{ form, text }] = prepared.probed;
    const faked = text
      .replaceAll('intel_get_cycle_counter();', '*state->now;')
      .replace('__global uint* records;', '$& __global volatile ulong* now;')
      .replace(/zescope_(start|finish)\(__global uint\* records/g, '$&, __private zescope_state* state')
      .replace(/zescope_(start|finish)\(state->records/g, '$&, state')
      .replace('{zescope_records}', '{zescope_records, now}');
    const request = { events: [], probes: true, warmup: 1, repeats: 1 };
    return runPrepared(app, session, { ...prepared, probed: [{ form, text: faked }] }, request);
  });
  const [{ cycles, offset }] = tables[0].regions;
  expect([cycles[0], offset[0]]).toEqual([2 ** 35 - 2 ** 33, 2 ** 33 - 1024]);
});
