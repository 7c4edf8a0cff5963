// The host time that tracing adds to a launch: the same program with and without `record --trace`, turn about.
// An argument gives the number of turns.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { simulatorVariables } from '../server/devices/simulator/variables.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import type { Summary } from '../shared/recordings/summary.ts';
import { percentile, report, rounded, times } from './support/report.ts';

const TURNS = Number(process.argv[2] ?? 3);
const LAUNCHES = 200 * 200;
const MAX_ADDED_NS = 2000;

const folder = makeScratchFolder('bench');
const env = { ...process.env, ...simulatorVariables({ model: 'arc', stateFile: path.join(folder, 'state') }) };
/** The program prints a time for each round, then its sum. */
const roundsIn = (output: string): number[] => output.split('sum')[0].trim().split(' ').map(Number);

const firstCore = (): string => /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1];

function run([command, ...args]: string[]): { stdout: string; stderr: string } {
  const result = spawnSync(command, args, { env, cwd: folder, encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  return result;
}

function measure(list: string, program: string[]): void {
  const record = [process.execPath, programPath('cli'), 'record', '--trace', '--no-counters', '--json', '-o', 'run'];
  const [plain, traced]: number[][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    plain.push(...roundsIn(run(program).stdout));
    const { stdout, stderr } = run([...record, '--', ...program]);
    assert.deepEqual((JSON.parse(stdout) as Summary).trace, { processes: 1, launches: LAUNCHES, untimed: 0 });
    traced.push(...roundsIn(stderr));
  }
  const [plainNs, tracedNs] = [percentile(plain, 0.5), percentile(traced, 0.5)];
  report({
    work: `CPU time that tracing adds to the launching thread, on ${list}`,
    result: `${rounded(tracedNs - plainNs)} ns a launch`,
    baseline: `${rounded(plainNs)} ns untraced; traced is ${times(tracedNs / plainNs)}`,
    target: { text: `under ${rounded(MAX_ADDED_NS)} ns`, met: tracedNs - plainNs < MAX_ADDED_NS },
    simulated: true,
  });
}

const { opening } = tracedProgram(folder);
// The simulated GPU is a thread. On one core and with no preemption it runs only while the program waits, so the cost
// of waking it does not drown the tracer's.
const steady = (style: string): string[] => ['taskset', '-c', firstCore(), 'chrt', '--batch', '0', ...opening(style)];
measure('an immediate list', steady('measure-immediate'));
measure('a regular list', steady('measure-regular'));
