// Time and memory of alignment and findings at ten times the size, and `zescope summary` of a thread table in CSV.
// The findings' memory includes that of the alignment that they start from.
// An argument picks the shapes whose names contain it, or `csv`.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { decodeFrame, encodeFrame } from '../shared/protocol/frame.ts';
import type { Summary } from '../shared/recordings/summary.ts';
import type { Finding } from '../shared/threads/finding.ts';
import { findingsOf } from '../shared/threads/findings/all.ts';
import type { ThreadTable } from '../shared/threads/table.ts';
import { timingOf, type Timing } from '../shared/threads/timing.ts';
import { reportGrowth, type Cost } from './support/growth.ts';
import { report, rounded, times } from './support/report.ts';
import { timeProgram } from './support/timed-program.ts';
import { gpuTable, shapes, slowGroups } from './threads/tables.ts';

const [USUAL, TENFOLD] = [100_000, 1_000_000];
const ROUNDS = 3;
const ALIGNMENT_ERROR = 0.0025;

type Costs = Record<'Align' | 'Find findings in', Cost>;

const stragglersIn = (findings: Finding[]): number[] =>
  findings.find(({ kind }) => kind === 'stragglers')?.groups ?? [];

const highWater = (): number => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);

/** Its memory is how far the resident set has ever risen above `restingBytes`. */
function costOf<Result>(restingBytes: number, work: () => Result): { result: Result; cost: Cost } {
  const began = performance.now();
  const result = work();
  return { result, cost: { ms: performance.now() - began, peakBytes: highWater() - restingBytes } };
}

function checkAlignment({ table: { trueStartNs: truth }, start, span }: Timing): void {
  const origin = truth?.reduce((least, value) => Math.min(least, value)) ?? 0;
  assert(start.every((aligned, i) => Math.abs(aligned - ((truth?.[i] ?? 0) - origin)) <= ALIGNMENT_ERROR * span));
}

/** Runs in a process of its own, as a command's analysis does: no code is warm, and no memory is there to reuse. */
function analyzeFile(file: string): { costs: Costs; stragglers: number[] } {
  const table = decodeFrame(readFileSync(file)) as ThreadTable;
  const restingBytes = process.memoryUsage.rss();
  const timing = costOf(restingBytes, () => ({ ...timingOf(table) }));
  const findings = costOf(restingBytes, () => findingsOf(timing.result));
  checkAlignment(timing.result);
  return {
    costs: { Align: timing.cost, 'Find findings in': findings.cost },
    stragglers: stragglersIn(findings.result),
  };
}

function measureShape(name: string, file: string): void {
  const [usual, tenfold] = [USUAL, TENFOLD].map((threads) => {
    writeFileSync(file, encodeFrame(shapes[name].table(threads)));
    return Array.from({ length: ROUNDS }, () => {
      const { output } = timeProgram([process.execPath, import.meta.filename, '--file', file]);
      const { costs, stragglers } = JSON.parse(output) as ReturnType<typeof analyzeFile>;
      assert.deepEqual(stragglers, shapes[name].stragglers(threads));
      return costs;
    });
  });
  for (const stage of ['Align', 'Find findings in'] as const) {
    const quickest = (rounds: Costs[]): Cost => rounds.map((costs) => costs[stage]).sort((a, b) => a.ms - b.ms)[0];
    reportGrowth(`${stage} 100,000 threads (${name})`, quickest(usual), quickest(tenfold));
  }
}

/** The least that a reader of the file does. */
const SPLIT_AND_PARSE = `
  let sum = 0;
  for (const line of fs.readFileSync(process.argv[1], 'latin1').split('\\n')) for (const cell of line.split(',')) sum += Number(cell) || 0;
  console.log(sum);`;

function measureSummary(file: string): void {
  const { start, end, group, core, slot, ticket } = gpuTable(TENFOLD);
  const rows = Array.from(group!, (id, i) => `${start[i]},${end[i]},${id},${core![i]},${slot![i]},${ticket![i]}\n`);
  writeFileSync(file, `start,end,group,core,slot,ticket\n${rows.join('')}`);
  const bare = timeProgram([process.execPath, '-e', SPLIT_AND_PARSE, file]);
  const ours = timeProgram([process.execPath, programPath('cli'), 'summary', '--json', file]);
  const { threads, findings } = JSON.parse(ours.output) as Summary;
  assert.deepEqual([threads?.count, threads?.invalid, stragglersIn(findings)], [TENFOLD, 0, slowGroups(TENFOLD)]);
  report({
    work: '`zescope summary` of a million threads in CSV, from start to exit',
    result: `${rounded(ours.ms)} ms`,
    baseline: `${rounded(bare.ms)} ms for Node only to split the file and parse its numbers; ours takes ${times(ours.ms / bare.ms)} that`,
  });
}

const [chosen = '', file] = process.argv.slice(2);
if (chosen === '--file') console.log(JSON.stringify(analyzeFile(file)));
else {
  const scratch = path.join(makeScratchFolder('bench'), 'threads');
  for (const name of Object.keys(shapes)) if (name.includes(chosen)) measureShape(name, scratch);
  if ('csv'.includes(chosen)) measureSummary(scratch);
}
