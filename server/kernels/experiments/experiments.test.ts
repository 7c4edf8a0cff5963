import { expect, test } from 'vitest';
import { OWNER } from '../../app/users.ts';
import { testApp } from '../../testing/app.ts';
import { runPrepared } from '../run/run.ts';
import { withDevice } from '../run/session.ts';
import { launchOf, run } from '../testing/launches.ts';
import { subjectOf } from './subject.ts';
import { Trials, type Trial } from './trials.ts';
import { localSizes } from './variants/sizes.ts';

/** Runs a launch once on the CPU, and leaves it loaded for `work`. */
async function afterRun(launch, timeoutSeconds, work) {
  const { app } = testApp();
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report: () => {} };
  const asked = { warmup: 1, repeats: 1, probes: false, events: [], keepOutputs: false };
  await withDevice(app, { device: 'cpu', timeoutSeconds }, context, async (session) => {
    await runPrepared(app, session, await session.prepare(launch), asked, async (result, loaded) => {
      await work(result, loaded);
      return result;
    });
  });
}

const tile = (length: string) => `kernel void k(global const float* in, global float* out) {
  local float tile[16][${length}]; // a row for each y
  int x = get_local_id(0), y = get_local_id(1), at = get_group_id(0) * 256 + y * 16 + x;
  tile[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = tile[x][y] + tile[x][15 - y] + tile[15 - x][y];
}`;

test('on a CPU, a padded tile is offered as a fix, and its gain stays the model’s bound', async () => {
  const launch = launchOf(tile('16'), { global: '16384,16', local: '16,16', args: { in: '262144:1', out: 262144 } });
  const result = await run(testApp().api, launch, { verdict: true, probes: false, experimentSeconds: 60 });
  const finding = result.findings.find(({ kind }) => kind === 'bank-conflicts');
  expect(finding?.speedupBasis).toBe('bound');
  expect(finding?.fix).toEqual({ title: 'Pad the rows of tile', launch: { files: { 'k.cl': tile('16 + 1') } } });
  expect(result.experiments).toMatchObject([{ outcome: 'checked', outputs: 'identical' }]);
  expect(result.buffers.out.sum).toBe(3 * 262144);
});

test('variants leave later launches as they were, none starts after the budget, and an endless one is stopped', async () => {
  // The original leaves `quiet` as it is, so a reset would skip it.
  const kernel = (body: string) => `kernel void k(global int* quiet, global int* out) { ${body} }`;
  const launch = launchOf(kernel('*out += *quiet + 1; *quiet *= 2;'), { args: { quiet: 1, out: 1 } });
  await afterRun(launch, 1, async (result, loaded) => {
    const { session, prepared } = loaded;
    const tried = async (body: string, budgetMs: number) => {
      const variant = { change: '', text: kernel(body), step: prepared.main };
      const trial: Trial = { variant, kinds: [''], isTimed: true, samplesNs: [] };
      const trials = new Trials(loaded, result, performance.now() + budgetMs, ['quiet', 'out']);
      await trials.build([trial]);
      await trials.time([trial]);
      return trial;
    };
    expect((await tried('*quiet = *out = 7;', 60_000)).samplesNs.length).toBeGreaterThanOrEqual(3);
    await loaded.time();
    expect((await loaded.checkLatest()).verdict).toBe('identical');

    expect(await tried('*out = 8;', 0)).toMatchObject({ samplesNs: [] });

    expect((await tried('while (!*(volatile global int*)quiet) {}', 60_000)).failure).toBeDefined();
    expect(session.ended).toBe(true);
  });
});

test('a variant that crashes the runner costs only itself', async () => {
  const kernel = (body: string) => `kernel void k(global int* out) { ${body} }`;
  const launch = launchOf(kernel('*out += 2;'), { args: { out: 1 } });
  await afterRun(launch, 30, async (result, loaded) => {
    const { prepared } = loaded;
    const [before, crashing, after] = ['*out = 2;', 'out[1 << 28] = 2;', '*out = 3;'].map((body, at): Trial => {
      const variant = { change: '', text: kernel(body), step: prepared.main, fix: {} };
      return { variant, kinds: [`${at}`], isTimed: at < 2, samplesNs: [] };
    });
    const trials = new Trials(loaded, result, performance.now() + 120_000, ['out']);
    await trials.build([before, crashing, after]);
    await trials.time([before, crashing, after]);
    expect(crashing.failure).toContain('SIGSEGV');
    expect(before.samplesNs.length).toBeGreaterThanOrEqual(3);
    expect([before.failure, after.failure, after.outputs]).toEqual([undefined, undefined, 'different']);
  });
});

test('a local size that only gives the same outputs because its accesses were bounded is no fix', async () => {
  const source = `kernel void k(global const float* in, global float* out) {
    local float own[4];
    own[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = own[get_local_id(0) ^ 1];
  }`;
  const launch = launchOf(source, { global: 256, local: 4, args: { in: '256:1', out: 256 } });
  await afterRun(launch, 30, async (result, loaded) => {
    const { session, prepared } = loaded;
    const known = { launch, prepared, hardware: session.hardware, facts: loaded.plain.facts, findings: [] };
    const [variant] = await localSizes.variants(subjectOf(known, session));
    const trial: Trial = { variant, kinds: [''], isTimed: false, samplesNs: [] };
    const trials = new Trials(loaded, result, performance.now() + 60_000, ['out']);
    await trials.build([trial]);
    await trials.time([trial]);
    expect([trial.outputs, trial.failure]).toEqual([undefined, 'it would go out of bounds']);
  });
});
