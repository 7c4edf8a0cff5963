// From asking a server for a run to its first picture, and to its verdict with the gains measured.
// The kernel is small, though long enough to time, has bank conflicts, and is edited before each run.
// Options: --device D, --rounds N.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { packageRoot } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { serve } from '../server/testing/serve.ts';
import { followJob } from '../shared/api/jobs.ts';
import { runKernel } from '../shared/api/kernels.ts';
import { median } from '../shared/base/numbers.ts';
import { runsKernelsOnCpu } from '../shared/model/device.ts';
import { report, rounded } from './support/report.ts';

const MAX_VERDICT_MS = 5000;
/** A user looks at each result, and meanwhile the server starts the runner for the next. */
const PAUSE_MS = 1000;
const { values: flags } = parseArgs({ options: { device: { type: 'string' }, rounds: { type: 'string' } } });
const source = readFileSync(path.join(packageRoot, 'bench/pairs/bank-conflicts.cl'), 'utf8');
const env = {
  ...process.env,
  XDG_CACHE_HOME: makeScratchFolder('bench'),
  ZESCOPE_SANDBOX: process.env.ZESCOPE_SANDBOX,
};
const server = await serve(['--allow-unsandboxed'], { env });

async function pressRun(round: number): Promise<{ pictureMs: number; verdictMs: number; on: string; isGpu: boolean }> {
  const files = { 'k.cl': source.replace('= tile[x][j]', `= tile[x][j] + ${round}`) };
  const args = { n: 2048, in: 'n*n:random', out: 'n*n' };
  const launch = { source: 'k.cl', files, kernel: 'tile', global: 'n,n/4', local: '32,8', args };
  const startedMs = performance.now();
  let pictureMs = NaN;
  const job = await server.api.call(runKernel, { launch, device: flags.device, verdict: true, preview: true });
  const onPreview = (): void => void (pictureMs ||= performance.now() - startedMs);
  const { findings, experiments, device } = await followJob(server.api, job, { onPreview });
  const verdictMs = performance.now() - startedMs;
  const isGpu = !runsKernelsOnCpu(device);
  const conflicts = findings.find(({ kind }) => kind === 'bank-conflicts');
  assert.ok(
    conflicts?.fix && (!isGpu || conflicts.speedupBasis === 'measured'),
    JSON.stringify({ findings, experiments }),
  );
  return { pictureMs, verdictMs, on: device.name, isGpu };
}

try {
  const samples = [await pressRun(1)];
  while (samples.length <= Number(flags.rounds ?? 5)) {
    await sleep(PAUSE_MS);
    samples.push(await pressRun(samples.length + 1));
  }
  const [first, ...later] = samples;
  const [pictureMs, verdictMs] = (['pictureMs', 'verdictMs'] as const).map((to) => median(later.map((one) => one[to])));
  report({
    work: `Run pressed to first picture, a small kernel on ${first.on}`,
    result: `median ${rounded(pictureMs)} ms; the first time, ${rounded(first.pictureMs)} ms`,
  });
  report({
    work: `Run pressed to verdict, a small kernel on ${first.on}`,
    result: `median ${rounded(verdictMs)} ms; the first time, which measures the ceilings, ${rounded(first.verdictMs)} ms`,
    target: first.isGpu ? { text: `under ${MAX_VERDICT_MS / 1000} s`, met: verdictMs < MAX_VERDICT_MS } : undefined,
  });
} finally {
  await server.stop();
}
