// `zescope record` at the shortest period, from its start to its summary, beside a C++ loop that writes CSV.
//   --seconds N        how long it records (default: 40); each loop runs for a quarter of that
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { nativePath, programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { Simulator } from '../server/devices/simulator/testing/simulator.ts';
import { metricLimits } from '../shared/base/limits.ts';
import { sumOf } from '../shared/base/numbers.ts';
import type { Summary } from '../shared/recordings/summary.ts';
import { GROUP } from './live/lab.ts';
import { checkAgainstDriver } from './support/driver-totals.ts';
import { endedChildrenCpuNs } from './support/processes.ts';
import { report, rounded, times } from './support/report.ts';

/** For each value. */
interface Cost {
  ns: number;
  bytes: number;
}

const { values: flags } = parseArgs({ options: { seconds: { type: 'string', default: '40' } } });
const seconds = Number(flags.seconds);
const file = path.join(makeScratchFolder('bench'), 'output');
const simulator = new Simulator('arc');
process.once('exit', () => simulator.close());

/** Runs a program that writes `file`. `valuesIn` reads from its output how many values it handled. */
function costOf([program, ...args]: string[], valuesIn: (output: string) => number): Cost {
  const env = { ...process.env, ...simulator.env, ZET_ENABLE_METRICS: '1' };
  const beforeNs = endedChildrenCpuNs();
  const output = execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' });
  const [ns, { size }] = [endedChildrenCpuNs() - beforeNs, statSync(file)];
  const values = valuesIn(output);
  rmSync(file);
  return { ns: ns / values, bytes: size / values };
}

const loop = (way: string): Cost =>
  costOf([nativePath('csv-loop'), way, GROUP, String(metricLimits.minPeriodNs), String(seconds / 4), file], Number);

function record(): Cost & { work: string } {
  let work = '';
  // The program that it wraps only sets the length: --duration would cut off rows that the driver has counted.
  const options = ['-e', GROUP, '--period', `${metricLimits.minPeriodNs}ns`, '-o', file, '--json'];
  const cost = costOf(
    [process.execPath, programPath('cli'), 'record', ...options, '--', 'sleep', flags.seconds],
    (output) => {
      const summary = JSON.parse(output) as Summary;
      const { totals } = simulator.read();
      const { periodNs, droppedReports } = totals.at(-1)!;
      checkAgainstDriver(summary, totals.slice(-1));
      const counters = summary.series.filter(({ group }) => group === GROUP);
      assert(counters.length >= 60);
      work = `${counters.length} noisy metrics at ${rounded(1e6 / periodNs)} kHz for ${seconds} s, ${droppedReports} reports dropped`;
      return sumOf(counters, ({ count }) => count);
    },
  );
  return { ...cost, work };
}

const [reading, toString, toChars, ours] = [loop('none'), loop('to_string'), loop('to_chars'), record()];
const ownNs = ({ ns }: Cost): number => ns - reading.ns;
const speed = (cost: Cost): string =>
  `${rounded(1000 / ownNs(cost))} M values a CPU-second (${rounded(ownNs(cost))} ns each)`;
const lead = (baseline: Cost): number => ownNs(baseline) / ownNs(ours);
const share = (baseline: Cost): string =>
  `${rounded(baseline.bytes)}, of which that is ${rounded((100 * ours.bytes) / baseline.bytes)}%`;

report({
  work: `Driver to disk, ${ours.work}`,
  result: `${speed(ours)}, with the ${rounded(reading.ns)} ns of reading and calculating taken off`,
  baseline: `to_string ${speed(toString)}: ${times(lead(toString))}; to_chars ${speed(toChars)}: ${times(lead(toChars))}`,
  simulated: true,
});
report({
  work: 'The size of that recording',
  result: `${rounded(ours.bytes)} bytes a value, with its levels and telemetry`,
  baseline: `to_string ${share(toString)}; to_chars ${share(toChars)}`,
  target: { text: '40% of the bytes of to_string', met: ours.bytes <= 0.4 * toString.bytes },
  simulated: true,
});
