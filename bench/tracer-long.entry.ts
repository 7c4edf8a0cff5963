// What tracing two million launches adds to the whole process tree, up to the printed summary: CPU time and memory.
// ZESCOPE_UNITRACE names a unitrace to trace the same program, which needs a newer loader than Debian 12's in
// LD_LIBRARY_PATH. An argument gives another number of launches.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { simulatorVariables } from '../server/devices/simulator/variables.ts';
import { programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import type { Summary } from '../shared/recordings/summary.ts';
import { distinctBytes, endedChildrenCpuNs, processTree } from './support/processes.ts';
import { report, rounded, times } from './support/report.ts';

const LAUNCHES = Number(process.argv[2] ?? 2_000_000);
const LAUNCH_CALL = 'zeCommandListAppendLaunchKernel';
const MAX_BYTES = 300e6;
const SAMPLE_MS = 200;

const folder = makeScratchFolder('bench');
const env = { ...process.env, ...simulatorVariables({ model: 'arc', stateFile: path.join(folder, 'state') }) };
const program = tracedProgram(folder).linked('many');

interface Cost {
  cpuNs: number;
  peakBytes: number;
  stdout: string;
}

async function run([command, ...args]: string[], launches = LAUNCHES): Promise<Cost> {
  const beforeNs = endedChildrenCpuNs();
  const child = spawn(command, args, { env: { ...env, LAUNCHES: String(launches) }, cwd: folder });
  let peakBytes = 0;
  const timer = setInterval(() => (peakBytes = Math.max(peakBytes, distinctBytes(processTree(child.pid!)))), SAMPLE_MS);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  clearInterval(timer);
  assert.equal(child.exitCode, 0, `${command} ended with ${child.exitCode ?? child.signalCode}. ${stderr}`);
  return { cpuNs: endedChildrenCpuNs() - beforeNs, peakBytes, stdout };
}

async function record(launches: number): Promise<Cost & { fileBytes: number }> {
  const flags = ['--trace', '--no-counters', '--json', '-o', 'run'];
  const cost = await run([process.execPath, programPath('cli'), 'record', ...flags, '--', ...program], launches);
  const { trace, hostCalls } = JSON.parse(cost.stdout) as Summary;
  assert.deepEqual(trace, { processes: 1, launches, untimed: 0 });
  assert.equal(hostCalls.find(({ name }) => name === LAUNCH_CALL)?.calls, launches);
  return { ...cost, fileBytes: statSync(path.join(folder, 'run')).size };
}

async function occurrences(file: string, word: string): Promise<number> {
  let [count, carried] = [0, ''];
  for await (const chunk of createReadStream(file, 'latin1') as AsyncIterable<string>) {
    count += (carried + chunk).split(word).length - 1;
    carried = chunk.slice(1 - word.length);
  }
  return count;
}

async function runUnitrace(unitrace: string): Promise<Cost & { fileBytes: number }> {
  const cost = await run([unitrace, '--chrome-kernel-logging', '--chrome-call-logging', ...program]);
  const file = path.join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json'))!,
  );
  assert.equal(await occurrences(file, '"gpu_op"'), LAUNCHES + Math.ceil(LAUNCHES / 500));
  const fileBytes = statSync(file).size;
  rmSync(file);
  return { ...cost, fileBytes };
}

// The first run compiles the kernels for the simulator, which the others find in its cache.
await run(program, 3);
const plain = await run(program);
const [tenth, ours] = [await record(LAUNCHES / 10), await record(LAUNCHES)];
const unitrace = process.env.ZESCOPE_UNITRACE;
const theirs = unitrace ? await runUnitrace(path.resolve(unitrace)) : undefined;

const addedNs = ({ cpuNs }: Cost): number => (cpuNs - plain.cpuNs) / LAUNCHES;
const megabytes = (bytes: number): string => `${rounded(bytes / 1e6)} MB`;
const added = (cost: Cost & { fileBytes: number }): string =>
  `${rounded(addedNs(cost) / 1000)} µs a launch, and a file of ${megabytes(cost.fileBytes)}`;
const ratio = theirs && addedNs(ours) / addedNs(theirs);
report({
  work: `CPU time that tracing ${rounded(LAUNCHES)} launches and their host calls adds to the process tree`,
  result: `${added(ours)}; untraced, a launch takes ${rounded(plain.cpuNs / LAUNCHES / 1000)} µs`,
  baseline: theirs ? `unitrace adds ${added(theirs)}: ${times(ratio!)}` : 'ZESCOPE_UNITRACE names no unitrace',
  target: theirs && { text: 'half of what unitrace adds', met: ratio! <= 0.5 },
  simulated: true,
});
report({
  work: 'The most memory of that process tree',
  result: `${megabytes(ours.peakBytes)}, of which the program untraced has ${megabytes(plain.peakBytes)}`,
  baseline: `${megabytes(tenth.peakBytes)} for a tenth of the launches${theirs ? `; unitrace ${megabytes(theirs.peakBytes)}` : ''}`,
  target: { text: `under ${megabytes(MAX_BYTES)}`, met: ours.peakBytes < MAX_BYTES },
  simulated: true,
});
