// Whether a run's top finding names the flaw that was planted in a kernel, and how near its gain is to that of the cure.
//   --device D     where to run (default: the first device). The targets are for a GPU; a CPU runs small sizes.
//   --only TEXT    the kernels whose names match
//   --jobs N       how many are compiled and counted at once. Launches never overlap.
//   --json FILE    every run's findings and experiments
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import pino from 'pino';
import { LocalApi } from '../server/api/local-api.ts';
import { createApp } from '../server/drivers/table.ts';
import { findKernelDevice } from '../server/kernels/device.ts';
import { packageRoot } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { followJob } from '../shared/api/jobs.ts';
import { runKernel, runRequest } from '../shared/api/kernels.ts';
import { formatDuration } from '../shared/base/units.ts';
import type { RunResult } from '../shared/kernels/result.ts';
import { runsKernelsOnCpu } from '../shared/model/device.ts';
import type { Api } from '../shared/protocol/endpoint.ts';
import type { KernelFinding } from '../shared/verdict/evidence.ts';
import { formatGain } from '../shared/verdict/format.ts';
import { pairs, soundKernels, type Case, type Pair, type Settings } from './pairs/cases.ts';
import { takeTurnsOnDevice } from './pairs/take-turns.ts';
import { report, times } from './support/report.ts';

const TARGETS = { named: 0.9, near: 0.8, factor: 1.5, sound: 1.1 };
const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { device: text, only: text, jobs: text, json: text } });
const jobs = Number(flags.jobs ?? Math.ceil(os.availableParallelism() / 4));
const apps = Array.from({ length: jobs }, () =>
  createApp({ mode: 'command', dataDir: makeScratchFolder('bench'), env: process.env }, pino({ level: 'silent' })),
);
const device = await findKernelDevice(apps[0], flags.device);
const onCpu = runsKernelsOnCpu(device);

interface Outcome {
  subject: Case | Pair;
  run: RunResult;
  top?: KernelFinding;
  /** Of the cure. */
  gain?: number;
}

async function run(api: Api, { file, n }: Case, settings: Settings, verdict: boolean): Promise<RunResult> {
  const source = `${file}.cl`;
  const files = { [source]: readFileSync(path.join(packageRoot, 'bench/pairs', source), 'utf8') };
  const args = { n: onCpu ? n / (n > 8192 ? 32 : 16) : n, ...settings.args };
  const options = device.name.includes('NVIDIA') ? settings.options : '';
  const launch = { source, files, ...settings, args, options };
  const request = runRequest.parse({ launch, device: device.uuid, verdict, probes: verdict, keepOutputs: false });
  // A run waits for the others' launches, which must not come out of its budget.
  request.experimentSeconds *= jobs;
  return followJob(api, await api.call(runKernel, request));
}

async function measure(api: Api, subject: Case | Pair): Promise<Outcome> {
  const flawed = await run(api, subject, subject.launch, true);
  const outcome = { subject, run: flawed, top: flawed.findings.at(0) as KernelFinding | undefined };
  if (!('flaw' in subject)) return outcome;
  const cure = subject.fixed ?? { kernel: `${subject.launch.kernel}_fixed` };
  const fixed = await run(api, subject, { ...subject.launch, ...cure }, false);
  const drift = Math.abs(fixed.buffers.out.sum / flawed.buffers.out.sum - 1);
  assert.ok(subject.regroups || drift < 1e-3, `${subject.name}: the cure changes the result.`);
  return { ...outcome, gain: flawed.time.medianNs / fixed.time.medianNs };
}

const isNamed = ({ subject, top }: Outcome): boolean => 'flaw' in subject && top?.kind === subject.flaw;
/** A gain counts only for the right cause. */
const isNear = (outcome: Outcome): boolean =>
  isNamed(outcome) && Math.abs(Math.log((outcome.top!.speedup ?? 0) / outcome.gain!)) <= Math.log(TARGETS.factor);
const isClean = ({ run }: Outcome): boolean =>
  (run.findings as KernelFinding[]).every(({ speedup }) => (speedup ?? 0) <= TARGETS.sound);

function rowOf(outcome: Outcome): string {
  const { subject, run, top, gain } = outcome;
  const found = top ? `\`${top.kind}\` ${formatGain(top)}${top.fix ? ', with a fix' : ''}` : 'none';
  const time = formatDuration(run.time.medianNs);
  if (!('flaw' in subject))
    return `| ${subject.name} | none | ${time} | | ${found} | ${isClean(outcome) ? 'right' : '**false finding**'} |`;
  // A CPU's gain says nothing of a GPU's.
  const mark = !isNamed(outcome) ? '**cause missed**' : onCpu || isNear(outcome) ? 'right' : '**gain missed**';
  return `| ${subject.name} | \`${subject.flaw}\` | ${time} | ${times(gain!)} | ${found} | ${mark} |`;
}

function score(work: string, outcomes: Outcome[], holds: (outcome: Outcome) => boolean, share: number): void {
  if (outcomes.length === 0) return;
  const count = outcomes.filter(holds).length;
  const target = { text: `${100 * share} %`, met: count >= share * outcomes.length };
  report({ work, result: `${count} of ${outcomes.length}`, target: onCpu ? undefined : target });
}

const waiting = [...pairs, ...soundKernels].filter(({ name }) => new RegExp(flags.only ?? '', 'i').test(name));
const outcomes: Outcome[] = [];
console.log(`${device.name}, ${device.driver}\n`);
console.log('| Kernel | Flaw | Time | Gain of the cure | Top finding | |\n| --- | --- | --: | --: | --- | --- |');
takeTurnsOnDevice();
await Promise.all(
  apps.map(async (app) => {
    for (let subject = waiting.shift(); subject; subject = waiting.shift()) {
      try {
        outcomes.push(await measure(new LocalApi(app), subject));
        console.log(rowOf(outcomes.at(-1)!));
      } catch (error) {
        console.error(`${subject.name} failed: ${String(error)}`);
        process.exitCode = 1;
      }
      const kept = outcomes.map(({ run: { tables, launch, ...figures }, ...outcome }) => ({
        ...outcome,
        run: figures,
      }));
      if (flags.json)
        writeFileSync(
          flags.json,
          JSON.stringify(kept, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value)),
        );
    }
    await app.close();
  }),
);

console.log();
const flawed = outcomes.filter(({ subject }) => 'flaw' in subject);
score('Pairs whose top finding names the flaw', flawed, isNamed, TARGETS.named);
if (!onCpu) score(`Pairs whose gain is also within a factor of ${TARGETS.factor}`, flawed, isNear, TARGETS.near);
const sound = outcomes.filter(({ subject }) => !('flaw' in subject));
score(`Sound kernels with no finding above ${times(TARGETS.sound)}`, sound, isClean, 1);
