// The host time that tracing adds to a launch: the same program with and without `record --trace`, turn about.
// An argument gives the number of turns.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { programPath, packageRoot } from '../server/paths.ts';
import { simulatorVariables } from '../server/simulator/variables.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import { median } from '../shared/numbers.ts';
import type { Summary } from '../shared/recordings/summary.ts';

const TURNS = Number(process.argv[2] ?? 3);
const LAUNCHES = 200 * 200;

const folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-bench-'));
const env = { ...process.env, ...simulatorVariables({ model: 'arc', stateFile: path.join(folder, 'state') }) };
/** The program prints a time for each round, then its sum. */
const roundsIn = (output: string): number[] => output.split('sum')[0].trim().split(' ').map(Number);

const firstCore = (): string => /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1];

function run([command, ...args]: string[]): { stdout: string; stderr: string } {
  const result = spawnSync(command, args, { env, cwd: folder, encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  return result;
}

function measure(program: string[]): Record<string, number> {
  const record = [process.execPath, programPath('cli'), 'record', '--trace', '--no-counters', '--json', '-o', 'run'];
  const [plain, traced]: number[][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    plain.push(...roundsIn(run(program).stdout));
    const { stdout, stderr } = run([...record, '--', ...program]);
    assert.deepEqual((JSON.parse(stdout) as Summary).trace, { processes: 1, launches: LAUNCHES, untimed: 0 });
    traced.push(...roundsIn(stderr));
  }
  const [plainNs, tracedNs] = [median(plain), median(traced)];
  const ratio = Number((tracedNs / plainNs).toFixed(2));
  return { 'plain ns': plainNs, 'traced ns': tracedNs, 'added ns': tracedNs - plainNs, ratio };
}

try {
  run(['make', '-s', '-C', path.join(packageRoot, 'native'), path.join(packageRoot, 'build/native/traced-program')]);
  const { opening } = tracedProgram(folder);
  // The simulated GPU is a thread. On one core and with no preemption it runs only while the program waits, so the
  // cost of waking it does not drown the tracer's.
  const steady = (style: string): string[] => ['taskset', '-c', firstCore(), 'chrt', '--batch', '0', ...opening(style)];
  console.log(
    'CPU time of the launching thread for each launch, on the simulated driver. The target is 2,000 ns added.',
  );
  console.table({
    'immediate list': measure(steady('measure-immediate')),
    'regular list': measure(steady('measure-regular')),
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
