// What a trace holds beside its launches: ranges, pauses, ranks and the kernels' code.
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { stallsOfTraced } from '../../shared/kernels/isa/measured.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { RecordingFile } from '../recordings/file/recording-file.ts';
import { joinRanks } from '../recordings/ranks.ts';
import { runCli } from '../testing/app.ts';
import { tracedProgram } from './testing/program.ts';

const cwd = mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

function spansOf(file: string) {
  const spans = [];
  RecordingFile.use(path.join(cwd, file), ({ timeline }) => timeline.replay({ span: (span) => spans.push(span) }));
  return spans.sort((a, b) => Number(a.startNs - b.startNs));
}

test('each rank writes a file of what ITT resumed, and the files are one job, with its kernels’ code', async () => {
  const sim = testSimulator('max');
  const program = tracedProgram(cwd).opening('immediate', 'resumed', 'synchronous');
  const flags = ['--start-paused', '-e', 'EuStallSampling', '--json', '-o', 'job.zescope'];
  const runs = await Promise.all(
    ['0', '1'].map((rank) => {
      const env = { ...sim.env, PMI_RANK: rank, MPI_LOCALRANKID: rank };
      return runCli(['record', ...flags, '--', ...program], { cwd, env });
    }),
  );
  const files = ['job.rank0.zescope', 'job.rank1.zescope'];
  for (const [rank, run] of runs.entries()) {
    const { trace, warnings, gaps, gpuTime, ranges } = run.json();
    expect([run.code, trace, warnings]).toEqual([0, { processes: 1, launches: 24, untimed: 0 }, []]);
    const pauses = gaps.filter(({ reason }) => reason === 'paused');
    expect(pauses.map(({ message }) => message)).toEqual([
      'The trace started paused',
      ...Array(2).fill('The program paused the trace'),
    ]);
    expect(ranges).toMatchObject([{ name: 'solve', calls: 2 }]);
    const kernels = spansOf(files[rank]).filter(({ kind }) => kind === 'kernel');
    const pausedNs = pauses[1].endNs - pauses[1].startNs;
    expect(gpuTime).toMatchObject([{ rank }]);
    expect(gpuTime[0].spanNs + pausedNs).toBeCloseTo(Number(kernels.at(-1).endNs - kernels[0].startNs), -1);
  }

  const job = (await runCli(['summary', '--json', ...files], { cwd })).json();
  expect([job.ranks.map(({ rank }) => rank), job.memory.map(({ peakBytes }) => peakBytes)]).toEqual([
    [0, 1],
    [4096, 4096],
  ]);

  // The driver's log has both ranks' launches on one clock. Each rank's first traced launch is its thirteenth.
  await joinRanks(
    files.map((name) => ({ file: path.join(cwd, name), name })),
    path.join(cwd, 'job'),
  );
  const kernels = spansOf('job').filter(({ kind }) => kind === 'kernel');
  const offsets = [0, 1].map((rank) => {
    const { startNs, details } = kernels.find((span) => span.rank === rank);
    const launches = sim.read().launches.filter(({ pid }) => pid === details.pid);
    return Number(BigInt(launches[12].startNs) - startNs);
  });
  expect(Math.abs(offsets[0] - offsets[1])).toBeLessThan(300_000);

  const [listed, ambiguous] = await Promise.all([
    runCli(['isa', 'job', '--kernel', 'scale', '--target', 'pvc', '--json'], { cwd }),
    runCli(['isa', 'job'], { cwd }),
  ]);
  expect(listed.json()).toMatchObject({ kernels: [{ name: '_Z5scaleIfEvPT_' }], stalls: { provenance: 'simulated' } });
  expect([ambiguous.code, ambiguous.stderr]).toEqual([2, expect.stringContaining('app::Stencil')]);
});

test('a thread’s open range ends with it, a dead worker’s log is freed, and the pause signal ends no process', async () => {
  // Without the preloaded library, the inner shell is as a static program is.
  const script = 'kill -USR2 $$; LD_PRELOAD= sh -c \'kill -USR2 $$\' && exec "$@"';
  const program = ['sh', '-c', script, 'sh', ...tracedProgram(cwd).opening('untidy')];
  const flags = ['--trace', '--no-counters', '-o', 'untidy.zescope'];
  const run = await runCli(['record', ...flags, '--', ...program], { cwd, env: testSimulator().env });
  expect(run.code, run.stderr).toBe(0);
  const ranges = spansOf('untidy.zescope').filter(({ role }) => role === 'range');
  expect(ranges.map(({ name }) => name)).toEqual(['abandoned', 'in_worker', 'afterwards']);
  expect(ranges[0].endNs).toBeLessThan(ranges[1].startNs);
});

test('a kernel gets the stall samples at its instructions, wherever it was loaded', () => {
  const instructions = [0, 16, 24].map((offset) => ({ offset }));
  const row = (address: string, ...counts: number[]) => ({ address, counts, total: counts[0] + counts[1] });
  const rows = [row('0x9000', 50, 50), row('0x1010', 1, 2), row('0xff00002010', 10, 20), row('0x1018', 4, 0)];
  const stalls = { reasons: ['Active', 'SbidStall'], rows };
  expect(stallsOfTraced(instructions, { stalls, addresses: [0x1000, 0x2000] })).toMatchObject({
    totals: [15, 22],
    samples: [
      { offset: 16, counts: [11, 22], total: 33 },
      { offset: 24, counts: [4, 0], total: 4 },
    ],
  });
});
