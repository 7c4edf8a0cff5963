// From Run to the thread view, and `zescope run` from start to exit, beside a bare C host program.
// The kernel is small and unchanged, and runs on the CPU in the sandbox. An argument sets the rounds.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { packageRoot, programPath } from '../server/system/paths.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { serve } from '../server/testing/serve.ts';
import { getRecordedRun } from '../shared/api/recordings.ts';
import type { RunFigures } from '../shared/kernels/result.ts';
import { median } from '../shared/base/numbers.ts';
import { withBrowser } from './support/browser.ts';
import { report, rounded } from './support/report.ts';
import { timeSaxpyHost } from './support/saxpy.ts';
import { timeProgram } from './support/timed-program.ts';
import { timeTo, watchedPage } from './threads/page.ts';

const MAX_EXTRA_MS = 500;
/** A user looks at each result, and meanwhile the server starts the runner for the next. */
const PAUSE_MS = 1000;
const [COUNT, LOCAL] = [4096, 64];
/** Of 2i + 1 for each i below the count. */
const SUM = COUNT ** 2;
const ARGUMENTS = { n: String(COUNT), a: '2', x: 'n:iota', y: 'n:1' };

const rounds = Number(process.argv[2] ?? 9);
const kernel = path.join(packageRoot, 'bench/threads/saxpy.cl');
const scratch = makeScratchFolder('bench');
const env = { ...process.env, XDG_CACHE_HOME: scratch, ZESCOPE_SANDBOX: undefined };

function checkRun({ buffers, threads }: RunFigures): void {
  assert.deepEqual([buffers.y.sum, threads?.count], [SUM, COUNT / LOCAL]);
}

function runHost(): number {
  return timeSaxpyHost({ source: kernel, device: 'cpu', count: COUNT, local: LOCAL }, 1, env);
}

function runCommand(...options: string[]): number {
  const launch = Object.entries(ARGUMENTS).flatMap(([name, value]) => ['--arg', `${name}=${value}`]);
  const sizes = ['--global', 'n', '--local', String(LOCAL)];
  const args = ['run', kernel, '--device', 'cpu', '--json', '--no-verdict', ...sizes, ...launch, ...options];
  const { ms, output } = timeProgram([process.execPath, programPath('cli'), ...args], { env });
  checkRun(JSON.parse(output) as RunFigures);
  return ms;
}

async function fillLab(page: Page, url: string): Promise<void> {
  await page.goto(`${url}#/kernels`);
  await page.getByLabel('Device').selectOption('cpu');
  await page.locator('input[type=file]').first().setInputFiles(kernel);
  for (const [label, value] of Object.entries({ ...ARGUMENTS, 'Global size': 'n', 'Local size': String(LOCAL) }))
    await page.getByLabel(label, { exact: true }).fill(value);
}

const server = await serve([], { env });

async function pressRun(page: Page): Promise<number> {
  const shownRun = (): Promise<string | null> => page.evaluate(() => new URLSearchParams(location.hash).get('run'));
  const before = await shownRun();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.waitForURL((url) => new URLSearchParams(url.hash).get('run') !== before);
  const ms = await timeTo(page, 'exact picture');
  checkRun((await server.api.call(getRecordedRun, { id: (await shownRun())! })).result);
  return ms;
}

/** Each round runs the host program and then ours. The first only warms the caches, and is shown apart. */
async function compare(work: string, ours: () => number | Promise<number>, hasTarget = false): Promise<void> {
  const samples: { hostMs: number; ms: number }[] = [];
  while (samples.length <= rounds) {
    samples.push({ hostMs: runHost(), ms: await ours() });
    await sleep(PAUSE_MS);
  }
  const [first, ...warm] = samples;
  const [ms, hostMs] = [median(warm.map(({ ms }) => ms)), median(warm.map(({ hostMs }) => hostMs))];
  report({
    work,
    result: `median ${rounded(ms)} ms; the first time, ${rounded(first.ms)} ms`,
    baseline: `a bare C host program ${rounded(hostMs)} ms; ours takes ${rounded(ms - hostMs)} ms more`,
    target: hasTarget ? { text: `at most ${MAX_EXTRA_MS} ms more`, met: ms - hostMs <= MAX_EXTRA_MS } : undefined,
  });
}

try {
  await withBrowser(async (browser) => {
    const page = await watchedPage(browser);
    await fillLab(page, server.url);
    await compare('Run pressed to thread view', () => pressRun(page), true);
  });
  await compare('`zescope run --server`, from start to exit', () => runCommand('--server', server.url));
  await compare('`zescope run` alone, from start to exit', () => runCommand('--data-dir', scratch));
} finally {
  await server.stop();
}
