// Holds the trace of an OpenCL program against the program's own event times, and measures what tracing costs it.
// An argument of `gpu` runs it on the first GPU in place of the CPU.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { max } from 'd3-array';
import { programPath } from '../server/system/paths.ts';
import { withScratchFolder } from '../server/system/scratch-folder.ts';
import { openClProgram, ownTimesIn, spansOnHostClock } from '../server/tracing/testing/opencl-program.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { formatDuration } from '../shared/base/units.ts';
import type { Summary } from '../shared/recordings/summary.ts';
import { percentile, report, rounded, times } from './support/report.ts';

const TYPE = process.argv[2] ?? 'cpu';
const [STEPS, LAUNCHES, TURNS] = [8, 20_000, 3];

function run([program, ...args]: string[]): { stdout: string; stderr: string } {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  assert.equal(status, 0, stderr.slice(-2000));
  return { stdout, stderr };
}

function trace(file: string, ...scenes: string[]): { summary: Summary; printed: string } {
  const flags = ['--trace', '--no-counters', '--json', '-o', file];
  const { stdout, stderr } = run([
    process.execPath,
    programPath('cli'),
    'record',
    ...flags,
    '--',
    ...openClProgram(TYPE, ...scenes),
  ]);
  const summary = JSON.parse(stdout) as Summary;
  assert.equal(summary.trace?.untimed, 0);
  return { summary, printed: stderr };
}

const spread = (values: number[]): string =>
  `${formatDuration(percentile(values, 0.5))} at the median, ${formatDuration(max(values))} at most`;

function checkTimes(file: string): void {
  const { summary, printed } = trace(file, 'commands', `${STEPS}`, 'steps');
  const [own, { work }] = [ownTimesIn(printed), spansOnHostClock(file)];
  const lengths = (all: { startNs: bigint; endNs: bigint }[]): bigint[] =>
    all.map(({ startNs, endNs }) => endNs - startNs);
  assert.deepEqual(lengths(work), lengths(own));
  const offsets = work.map(({ startNs }, at) => startNs - own[at].startNs);
  const gapErrors = offsets.slice(1).map((offset, at) => Math.abs(Number(offset - offsets[at])));
  const early = work.map(({ startNs }, at) => Number(startNs - own[at].beforeNs));
  const late = work.map(({ endNs }, at) => Number(own[at].afterNs - endNs));
  assert.ok([...early, ...late].every((ns) => ns >= 0));
  // A command that is awaited alone can lie only between its call and the end of its wait.
  const isAlone = (at: number): boolean => [at - 1, at + 1].every((other) => own[other]?.afterNs !== own[at].afterNs);
  const alone = (values: number[]): number[] => values.filter((_, at) => isAlone(at));
  const [{ deviceName }] = summary.gpuTime;
  report({
    work: `Trace ${rounded(work.length)} OpenCL commands on ${deviceName}`,
    result: `each duration equals its event's; the gaps between them differ from the events' by ${spread(gapErrors)}`,
    baseline: `a command awaited alone starts after its call by ${spread(alone(early))}, and ends before its wait does by ${spread(alone(late))}`,
  });
  const [kernel] = summary.kernels;
  const [card] = summary.energy ?? [];
  if (!card) return;
  const stepJoules = summary.steps.map(({ joules }) => joules!);
  report({
    work: `Energy of ${STEPS} steps on ${deviceName}`,
    result: `${stepJoules.map(rounded).join(', ')} J; the kernels drew ${rounded((kernel.joules! / kernel.totalNs) * 1e9)} W`,
    baseline: `${rounded(card.joules)} J in the whole run, ${rounded(sumOf(stepJoules, (joules) => joules))} J in its steps`,
  });
}

function measureCost(file: string): void {
  const scenes = [`${LAUNCHES}`, 'launches'];
  const turns = Array.from({ length: TURNS }, () => [
    Number(run(openClProgram(TYPE, ...scenes)).stdout),
    parseFloat(trace(file, ...scenes).printed),
  ]);
  const [plainNs, tracedNs] = [0, 1].map((side) =>
    percentile(
      turns.map((turn) => turn[side] / LAUNCHES),
      0.5,
    ),
  );
  report({
    work: `Run ${rounded(LAUNCHES)} OpenCL kernels that do next to nothing`,
    result: `${formatDuration(tracedNs)} each traced, ${times(tracedNs / plainNs)}`,
    baseline: `${formatDuration(plainNs)} untraced`,
  });
}

await withScratchFolder((folder) => {
  checkTimes(path.join(folder, 'times.zescope'));
  measureCost(path.join(folder, 'cost.zescope'));
  return Promise.resolve();
});
