import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { listStreams, startStreaming } from '../../shared/api/metrics.ts';
import {
  getSummary,
  listRecordings,
  listTracedKernels,
  pauseTrace,
  saveLiveRange,
} from '../../shared/api/recordings.ts';
import { getTimeline } from '../../shared/api/timeline.ts';
import { planTrace } from '../../shared/api/tracing.ts';
import { sum } from '../../shared/base/numbers.ts';
import { programPath } from '../system/paths.ts';
import { RecordingFile } from '../recordings/file/recording-file.ts';
import { describeLoaders, newerLoader, testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder, testApp } from '../testing/app.ts';
import { testEnv } from '../testing/environment.ts';
import { serve } from '../testing/serve.ts';
import { REAL_DRIVER, tracedProgram } from './testing/program.ts';

const folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const { opening, linked } = tracedProgram(folder);

const SCALE = 'void scale<float>(float*)';
const PLAIN_NAMES = {
  increment: 'increment',
  _Z5scaleIfEvPT_: SCALE,
  _ZTSN3app7StencilE: 'app::Stencil',
  fill: 'Fill memory',
  copy: 'Copy device to host',
};
const ONE_PROCESS = ['immediate', 'synchronous', 'copies', 'own-events', 'self-timed', 'regular'];
/** 32 work-items a group: 60, 10, 0, 60, 6 and 76 for each, from the styles' source. */
const ONE_PROCESS_SUM = 32 * 212;

async function trace(flags: string[], program: string[], env: NodeJS.ProcessEnv) {
  const cwd = temporaryFolder();
  const file = path.join(cwd, 'run.zescope');
  const run = await runCli(['record', '--trace', '--json', '-o', file, ...flags, '--', ...program], { env, cwd });
  expect(run.stdout, run.stderr).not.toBe('');
  const spans = [];
  RecordingFile.use(file, ({ timeline }) => timeline.replay({ span: (span) => spans.push(span) }));
  const calls = spans.filter(({ kind }) => kind === 'host');
  return {
    ...run,
    summary: run.json(),
    calls,
    spans: spans.filter(({ kind }) => kind === 'kernel' || kind === 'copy'),
  };
}

/** Both sides as sorted lines, so that a difference shows which launch it is. */
function expectTheDriversLaunches({ spans, summary }, launches) {
  const cards = summary.devices.map(({ uuid }) => uuid);
  const ours = spans.map(({ name, device, tile, startNs, endNs, details }) =>
    [details.pid, cards.indexOf(device), tile, name, details.global ?? details.bytes, endNs - startNs].join(' '),
  );
  const theirs = launches.map(({ pid, device, tile, name, groupCount, groupSize, bytes, durationNs }) => {
    const size = bytes || groupCount.map((count, axis) => count * groupSize[axis]).join(' × ');
    return [pid, device, tile, PLAIN_NAMES[name], size, durationNs].join(' ');
  });
  expect(ours.sort()).toEqual(theirs.sort());
}

/** The counts are from the styles' source. */
function expectTheHostsSide({ spans, calls, summary }) {
  const byCorrelation = new Map(calls.filter((call) => call.correlation).map((call) => [call.correlation, call]));
  for (const { correlation, startNs, details } of spans) {
    const call = byCorrelation.get(correlation);
    expect(call.device).toContain(`(${details.pid})`);
    expect(Math.abs(details.submitDelayNs - Math.max(Number(startNs - call.startNs), 0))).toBeLessThan(2);
  }
  const count = (name: string, role: string) => calls.filter((call) => call.name === name && call.role === role).length;
  // Only the synchronous list's append waits, and appends to regular lists launch nothing.
  expect(['wait', 'call'].map((role) => count('zeCommandListAppendLaunchKernel', role))).toEqual([1, 7]);
  expect([count('zeCommandQueueExecuteCommandLists', 'launch'), count('zeModuleCreate', 'compile')]).toEqual([7, 6]);

  const copy = spans.find(({ name }) => name === 'Copy device to host');
  const bytesPerSecond = Math.round(1024e9 / Number(copy.endNs - copy.startNs));
  expect(copy.details).toMatchObject({ direction: 'device to host', memory: 'pinned', bytes: 1024, bytesPerSecond });
  expect(spans.find(({ name }) => name === SCALE).details).toMatchObject({ simd: expect.any(Number), slmBytes: 0 });
  // Each context holds 4 KiB, and one of the threads shares the first tile with the main thread.
  expect(summary.memory.map(({ peakBytes }) => peakBytes)).toEqual([8192, 4096, 4096, 4096, 4096]);
}

describeLoaders(({ env, newer }) => {
  test('every style gives the driver’s own launches, durations and start times, across a wrap of its clock', async () => {
    const sim = testSimulator('max', { kernelTimestampBits: 32 });
    sim.wrapClockAtNextStart({ afterMs: 0.001, device: 0 });
    const program = (newer ? opening : linked)(
      ...ONE_PROCESS,
      'copy-engine',
      'twice',
      'reset-elsewhere',
      'threads',
      'child',
    );
    const run = await trace(['--no-counters'], program, { ...sim.env, ...env });
    const { launches, violations } = sim.read();

    expect([run.code, run.stderr, violations]).toEqual([0, `sum ${32 * 60}\nsum ${ONE_PROCESS_SUM + 32 * 12}\n`, []]);
    expect(run.summary.trace).toEqual({ processes: 2, launches: 41 + 2 + 3 + 1 + 4 * 12 + 12, untimed: 0 });
    expectTheDriversLaunches(run, launches);
    expectTheHostsSide(run);
    const fromFirst = (list) =>
      list
        .map(({ startNs }) => Number(startNs))
        .sort((a, b) => a - b)
        .map((ns, _, [first]) => ns - first);
    const expected = fromFirst(launches);
    // The simulated clock drifts by 20 µs a second.
    fromFirst(run.spans).forEach((ns, at) => expect(Math.abs(ns - expected[at])).toBeLessThan(100_000));
  });

  test('--per-kernel gives the driver’s own counter totals, kernel by kernel', async () => {
    const sim = testSimulator('arc');
    const program = (newer ? linked : opening)(...ONE_PROCESS);
    const run = await trace(['--per-kernel', '-e', 'ComputeBasic'], program, { ...sim.env, ...env });
    const { launches, totals, violations } = sim.read();

    expect([run.code, run.stderr, violations]).toEqual([0, `sum ${ONE_PROCESS_SUM}\n`, []]);
    expectTheDriversLaunches(run, launches);
    expect(totals).toMatchObject([{ mode: 'query', reports: 39 }]);
    for (const [metric, total] of Object.entries(totals[0].sums)) {
      expect(sum(run.summary.kernels.map(({ counters }) => counters[metric] ?? 0)), metric).toBe(Number(total));
    }
    for (const name of ['increment', '_Z5scaleIfEvPT_', '_ZTSN3app7StencilE']) {
      const threads = sum(launches.filter((launch) => launch.name === name).map((launch) => launch.threads));
      const kernel = run.summary.kernels.find((each) => each.name === PLAIN_NAMES[name]);
      expect(kernel).toMatchObject({ counters: { XVE_COMPUTE_THREAD_COUNT: threads }, caveats: [] });
    }
  });

  test('the same program runs to its end on Intel’s real driver, which has no timestamps here', async () => {
    const run = await trace([], opening(...ONE_PROCESS, 'threads', 'child'), { ...REAL_DRIVER, ...env });
    expect([run.code, run.summary.trace]).toEqual([0, { processes: 2, launches: 0, untimed: 41 + 12 + 12 }]);
    expect(run.summary.warnings).toContainEqual(expect.stringMatching(/app::Stencil.*the driver gave no timestamps/));
  });
});

describe.skipIf(!newerLoader)('with a newer loader', () => {
  const styles = ['profiled', 'held-back', 'graph-by-name', 'graph', 'changed', 'cloned', 'newer-calls'];
  const KERNELS = 1 + 300 + 31 + 31 + 4 + 4 + 3;
  /** From the styles' source. Two launches have fewer than 32 work-items a group. */
  const SUM = 8 * 3 + 16 * 5 * 2 + 32 * (11 + 600 + 144 + 144 + 8 + 48 + 4);

  test.each([['--no-counters'], ['--per-kernel', '-e', 'ComputeBasic']])(
    'in-order lists, reused events, polls, graphs and changed lists never wait, and lose no launch: %s',
    async (...flags) => {
      const sim = testSimulator('arc');
      const run = await trace(flags, opening(...styles), { ...sim.env, LD_LIBRARY_PATH: newerLoader });
      const { launches, totals, violations } = sim.read();

      const ownTiming = `profiled ${launches[0].durationNs}\n`;
      expect([run.code, run.stderr, violations]).toEqual([0, `${ownTiming}${ownTiming}sum ${SUM}\n`, []]);
      expect(run.summary.trace).toEqual({ processes: 1, launches: KERNELS + 2, untimed: 0 });
      expectTheDriversLaunches(run, launches);
      if (flags.length === 1) return;
      expect(sum(totals.map(({ reports }) => reports))).toBe(KERNELS);
      expect(sum(run.summary.kernels.map(({ counters }) => counters.XVE_COMPUTE_THREAD_COUNT ?? 0))).toBe(
        sum(launches.map(({ threads }) => threads ?? 0)),
      );
    },
  );

  test('--kernel leaves the other launches’ polls alone, and finds a kernel that replaces another', async () => {
    const sim = testSimulator('arc');
    const env = { ...sim.env, LD_LIBRARY_PATH: newerLoader };
    const run = await trace(['--no-counters', '--kernel', 'scale'], opening('held-back', 'changed'), env);
    expect(run.summary.trace).toEqual({ processes: 1, launches: 101, untimed: 0, filtered: true });
    expect(run.summary.gpuTime).toMatchObject([{ deviceName: run.summary.devices[0].name }]);
    expect(run.summary.findings.filter(({ kind, speedup }) => kind.endsWith('-bound') && speedup)).toEqual([]);
    expectTheDriversLaunches(
      run,
      sim.read().launches.filter(({ name }) => name.includes('scale')),
    );
  });
});

test('sampled counters go to kernels by time, and the run has its energy', async () => {
  const sim = testSimulator('arc');
  const run = await trace(['-e', 'ComputeBasic', '--period', '10ms'], opening('immediate'), sim.env);
  expectTheDriversLaunches(run, sim.read().launches);
  expect(sum(run.summary.kernels.map(({ share }) => share))).toBeCloseTo(1);
  for (const { counters, totalNs, caveats } of run.summary.kernels) {
    expect(counters.GpuTime / totalNs).toBeCloseTo(1, 2);
    expect(caveats).toContainEqual(expect.stringContaining('shorter than a sample'));
  }
  const { series, energy, ranNs } = run.summary;
  const power = series.find(({ name }) => name === 'Card power');
  const watts = energy[0].joules / (ranNs / 1e9);
  expect([energy.length, watts > power.min * 0.9, watts < power.max * 1.1]).toEqual([1, true, true]);
});

test('--kernel keeps the kernels that it names, and a whole card’s query has a row for each tile', async () => {
  const sim = testSimulator('max');
  const env = { ...sim.env, ZE_FLAT_DEVICE_HIERARCHY: 'COMPOSITE' };
  const run = await trace(['--per-kernel', '--kernel', 'scale<', '-e', 'GpuTime'], opening('immediate'), env);
  const { launches, totals } = sim.read();
  expectTheDriversLaunches(
    run,
    launches.filter(({ name }) => name.includes('scale')),
  );
  expect(Object.keys(run.summary.kernels[0].counters)).toEqual(['GpuTime (tile 0)', 'GpuTime (tile 1)']);
  const times = run.summary.series.filter(({ name }) => name === 'GpuTime');
  expect(times.map(({ tile, count, aggregate }) => [tile, count, aggregate])).toEqual(
    totals.map(({ tile, sums }) => [tile, 4, Number(sums.GpuTime)]),
  );
});

test('a crash keeps all that had finished, and the rest is counted', async () => {
  const run = await trace(['--no-counters'], opening('crash'), testSimulator('arc').env);
  expect([run.code, run.summary.trace]).toEqual([128 + 9, { processes: 1, launches: 12, untimed: 1 }]);
  expect(run.summary.warnings).toEqual([expect.stringMatching(/^1 launch had not been seen to finish/)]);
});

test('launches are kept when only the program can load Level Zero, and every command says why zescope cannot', async () => {
  const libraries = temporaryFolder();
  writeFileSync(path.join(libraries, 'libze_loader.so.1'), 'damaged');
  const sim = testSimulator('arc');
  const env = { ...sim.env, LD_LIBRARY_PATH: libraries };
  const [run, ...others] = await Promise.all([
    trace(['--no-counters'], ['env', '-u', 'LD_LIBRARY_PATH', ...opening('immediate')], env),
    runCli(['doctor'], { env }),
    runCli(['metrics', '--simulate', 'arc'], { env }),
  ]);
  expect([run.code, run.summary.trace.launches, run.spans.length]).toEqual([0, 12, 12]);
  expect(run.summary.warnings).toEqual([
    expect.stringMatching(/^12 launches .* a GPU that zescope itself did not find/),
    expect.stringMatching(/loader cannot be loaded .*file too short/),
  ]);
  for (const { code, stdout, stderr } of others)
    expect([code > 0, stdout + stderr]).toEqual([true, expect.stringMatching(/file\s+too\s+short/)]);
});

test('--device keeps the launches of one card, and counts the others in a warning', async () => {
  const run = await trace(
    ['--no-counters', '--device', '1'],
    opening('synchronous', 'threads'),
    testSimulator('max').env,
  );
  expect([run.summary.trace.launches, run.spans.length]).toEqual([2 * 12, 2 * 12]);
  expect(run.summary.warnings).toEqual([expect.stringMatching(/^25 launches .* another device/)]);
});

test('a program that never uses Level Zero gets telemetry and a note', async () => {
  const run = await trace(['--no-counters'], ['sh', '-c', 'echo out; exit 5'], testSimulator().env);
  expect([run.code, run.summary.warnings]).toEqual([5, [expect.stringContaining('never used Level Zero')]]);
  expect(run.stderr).toBe(`out\nzescope: warning: ${run.summary.warnings[0]}\n`);
  expect(run.summary.series.map(({ group }) => group)).toContain('Frequency');
});

/** Starts `record`, and resolves when its program has launched a kernel and waits for its input to end. */
async function startWaiting(flags: string[], program: string[], env: NodeJS.ProcessEnv) {
  const cwd = temporaryFolder();
  const args = [programPath('cli'), 'record', '--trace', '-o', 'run.zescope', ...flags, '--', ...program];
  const child = spawn(process.execPath, args, { cwd, env: { ...testEnv, ZESCOPE_DATA_DIR: cwd, TMPDIR: cwd, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [stdout, stderr] = ['', ''];
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  await expect.poll(() => stdout).toContain('waiting');
  return { child, stdout: () => stdout, stderr: () => stderr, closed: once(child, 'close') };
}

test('when zescope is killed, the program goes on', async () => {
  const flags = ['--no-counters'];
  const { child, stdout, closed } = await startWaiting(flags, opening('await-input', 'immediate'), testSimulator().env);
  // Node ends a child's input when the child exits, which lets the program go on.
  child.kill('SIGKILL');
  await closed;
  expect(stdout()).toBe(`waiting\nsum ${32 * 63}\n`);
});

test('with --server, launches are on the live timeline as the program runs, and --per-kernel holds the lease', async () => {
  const server = await serve(['--simulate', 'arc']);
  onTestFinished(() => server.stop());
  const { api } = server;
  await api.call(startStreaming, { device: 0, events: ['ComputeBasic'] });
  const flags = ['--server', server.url, '--per-kernel', '-e', 'XVE_COMPUTE_THREAD_COUNT'];
  const { child, stdout, stderr, closed } = await startWaiting(flags, opening('await-input'), {});

  const liveKernels = async () => {
    const { id } = await api.call(saveLiveRange, { startNs: 0, endNs: 1e15 });
    return (await api.call(getSummary, { id })).kernels;
  };
  await expect.poll(liveKernels, { interval: 200 }).toMatchObject([{ name: 'app::Stencil', calls: 1 }]);
  expect((await api.call(listStreams, {})).streams).toMatchObject([{ state: 'paused' }]);
  const second = await runCli(['record', '-o', path.join(temporaryFolder(), 'second'), ...flags, '--', 'true']);
  expect(second.stderr).toContain('per-kernel counters');

  const [{ id }] = (await api.call(listRecordings, {})).recordings.filter(({ state }) => state === 'recording');
  child.kill('SIGUSR2');
  await expect.poll(stderr).toContain('the trace is paused');
  await api.call(pauseTrace, { id, paused: false });
  const livePauses = async () => (await api.call(getTimeline, { source: 'live' })).spanTracks.map(({ lane }) => lane);
  await expect.poll(livePauses).toContain('Pauses');

  child.stdin.end();
  expect((await closed)[0]).toBe(0);
  expect(stdout()).toMatch(/XVE_COMPUTE_THREAD_COUNT +2\b/);
  expect(stdout()).toContain('(paused): The trace was paused');
  expect((await api.call(listTracedKernels, { id })).kernels).toMatchObject([{ name: 'app::Stencil' }]);
  expect((await api.call(listStreams, {})).streams).toMatchObject([{ state: 'running' }]);
});

test('bad requests are refused before the program runs or an earlier file is lost', async () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'out'), 'precious');
  const record = (...args: string[]) => runCli(['record', '--simulate', 'arc', '-o', 'out', ...args], { cwd });
  const runs = [
    await record('--trace'),
    await record('--per-kernel', '-e', 'ComputeBasic,ComputeExtended', '--', 'touch', 'ran'),
  ];
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual([
    [2, expect.stringContaining('needs a program')],
    [2, expect.stringContaining('2 passes')],
  ]);
  expect([readFileSync(path.join(cwd, 'out'), 'utf8'), existsSync(path.join(cwd, 'ran'))]).toEqual(['precious', false]);
  await expect(testApp().api.call(planTrace, { bootId: 'elsewhere' })).rejects.toThrow('another machine');
});
