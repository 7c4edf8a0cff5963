import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { programPath } from '../server/system/paths.ts';
import { publicData, testEnv } from '../server/testing/environment.ts';
import { openClProgram } from '../server/tracing/testing/opencl-program.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, dropFile, field, openTab, track } from './page.ts';

// PyTorch on an H100: four steps, each of which sleeps for 30 ms in load_batch and then trains three layers.
// Worked out apart from zescope: of 109,900 µs the GPU computes for 24,384, and idles in load_batch for 83,760.
const SLOW_INPUT = path.join(publicData, 'torch/slow_input.pt.trace.json.gz');

const picked = (page: Page) => page.getByRole('group', { name: 'Selected event' });
const follow = (page: Page, name: string | RegExp) => picked(page).getByRole('button', { name, exact: true }).click();
const arrows = (page: Page) => page.getByRole('img', { name: /from a launch to its work$/ });
const firstRow = (page: Page, name: string) => page.getByRole('table', { name }).getByRole('row').nth(1);

test('a dropped trace says where its time went, and leads to the host range and a kernel', async ({
  page,
  startServer,
}) => {
  test.skip(!existsSync(SLOW_INPUT), 'It needs the public data.');
  await page.goto(`${(await startServer()).url}#/recordings`);
  await dropFile(page, 'slow_input.json', gunzipSync(readFileSync(SLOW_INPUT)).toString());
  const finding = page.getByRole('list', { name: 'Findings' }).getByRole('listitem');

  await test.step('the cause comes first, for the run and for a step', async () => {
    await expect(finding).toHaveText([/host-bound\s*up to 4\.5× as fast.*in load_batch/s]);
    await expect(page.getByRole('region', { name: /NVIDIA H100/ })).toContainText(/Compute\s*22\.2\s%\s*24\.4\sms/);
    await expect(firstRow(page, 'Idle time by what')).toHaveText(/load_batch\s*83\.8\sms/);
    await page.getByLabel('By input shape').check();
    await expect(firstRow(page, 'Operators')).toHaveText(/^aten::addmm.*\[4096,2048\]/s);
    const calls = firstRow(page, 'Operators').getByRole('cell').nth(1);
    await expect(calls).toHaveText('12');
    await expectAccessible(page);
    await button(page, 'ProfilerStep#2').click();
    await expect(calls).toHaveText('3');
    await page.goBack();
    await expect(button(page, 'ProfilerStep#4')).toBeVisible();
  });

  await test.step('the finding leads to its longest case, and that to the host’s range', async () => {
    await finding.click();
    await expect(track(page, 'Queue depth')).toBeVisible();
    await expect(picked(page)).toContainText('Idle in load_batch');
    await follow(page, 'load_batch');
    await expect(picked(page)).toContainText(/^\s*load_batch\s*·\s30(\.\d)?\sms/);
    await page.goBack();
    await finding.click();
  });

  await test.step('a kernel leads to its launch and its operator, and back', async () => {
    await follow(page, /^sm80_xmma_gemm/);
    await expect(picked(page)).toContainText(
      /by\s*cudaLaunchKernelExC\s*in\s*aten::addmm\s*in\s*aten::linear\s*in\s*forward/,
    );
    await expect(arrows(page)).toHaveAccessibleName(/^1 arrow/);
    await expectAccessible(page);
    await follow(page, 'aten::addmm');
    await follow(page, /^sm80_xmma_gemm/);
    await follow(page, 'Full name');
    await expect(picked(page).getByRole('code')).toContainText('execute_kernel');
  });

  await test.step('a search steps through its matches, and a link keeps the one that it is at', async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('0');
    await page.keyboard.press('Control+f');
    await page.keyboard.type('LOAD_b');
    const status = page.getByRole('search').getByRole('status');
    await expect(status).toHaveText('1 of 4');
    await page.keyboard.press('Shift+Enter');
    await expect(status).toHaveText('4 of 4');
    await button(page, 'Previous match').click();
    await expect(status).toHaveText('3 of 4');
    // The address is written once the view has rested. The third step starts about 70 ms in.
    await expect.poll(() => Math.round(field(page, 'selection')?.[0] / 35e6)).toBe(2);
    await page.reload();
    await expect(status).toHaveText('3 of 4');
    await expect(picked(page)).toContainText('load_batch');
    await openTab(page, 'Breakdown');
    await expect(firstRow(page, 'Idle time by what')).toContainText('load_batch');
  });

  await test.step('a comparison with the sample trace says where the difference went', async () => {
    const id = /recordings\/([^?]+)/.exec(page.url())![1];
    await page.evaluate(
      (hash) => (location.hash = hash),
      `#/recordings/compare?v=1&base=${id}&candidate=sample-h100-training`,
    );
    await expect(firstRow(page, 'Time of a step')).toContainText('In all');
    await expect(page.getByRole('table', { name: 'Idle in' })).toContainText('load_batch');
  });
});

test('a running OpenCL program has its queue, its ranges and its arrows on the Live page', async ({
  page,
  startServer,
}) => {
  const { url } = await startServer(['--simulate', 'arc']);
  // Each of its steps runs 200 kernels, and then sleeps for 300 ms in load_batch.
  const program = openClProgram('cpu', '2', 'steps', 'await-input');
  const output = test.info().outputPath('traced.zescope');
  const record = ['record', '--trace', '--no-counters', '--server', url, '-o', output, '--', ...program];
  await page.goto(`${url}#/live?v=1&window=600000000000`);
  const child = spawn(process.execPath, [programPath('cli'), ...record], {
    env: testEnv,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const closed = once(child, 'close');
  try {
    await expect(track(page, 'Idle').first()).toBeVisible();
    await expect(track(page, 'Queue depth').first()).toBeVisible();
    await page.keyboard.press('t');
    await openTab(page, 'Breakdown');
    await expect(firstRow(page, 'Kernels and copies').getByRole('cell').nth(1)).toHaveText('400');
    await expect(page.getByRole('table', { name: 'Idle time by what' })).toContainText('load_batch');

    await firstRow(page, 'Kernels and copies').getByRole('button').first().click();
    await expect(page.getByRole('search').getByRole('status')).toHaveText('1 of 400');
    await expect(picked(page)).toContainText(/by\s*clEnqueueNDRangeKernel\s*in\s*compute\s*in\s*step/);
    await expect(arrows(page)).toHaveAccessibleName(/^1 arrow/);
    await follow(page, 'compute');
    await expect(picked(page)).toContainText('100 commands');
  } finally {
    child.stdin.end();
    await closed;
  }
});

test('a program that is still running is searched and explained on the Live page', async ({ page, startServer }) => {
  const { url } = await startServer(['--simulate', 'arc']);
  const cwd = test.info().outputPath();
  const program = tracedProgram(cwd).linked('immediate', 'await-input');
  const record = ['record', '--trace', '--no-counters', '--server', url, '-o', 'traced.zescope', '--', ...program];
  await page.goto(`${url}#/live?v=1&window=600000000000`);
  const child = spawn(process.execPath, [programPath('cli'), ...record], {
    cwd,
    env: testEnv,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const closed = once(child, 'close');
  try {
    await expect(track(page, 'Idle').first()).toBeVisible();
    await page.keyboard.press('t');
    await openTab(page, 'Breakdown');
    // The program runs each of its kernels four times, and this one once more before it waits.
    const stencil = page.getByRole('table', { name: 'Kernels and copies' }).getByRole('row', { name: /Stencil/ });
    await expect(stencil.getByRole('cell').nth(1)).toHaveText('5');
    await stencil.getByRole('button').first().click();
    await expect(page.getByRole('search').getByRole('status')).toHaveText('1 of 5');
    await expect(picked(page)).toContainText('Stencil');
    await page.getByRole('button', { name: 'Pause trace' }).click();
    await expect(page.getByRole('button', { name: 'Resume trace' })).toBeVisible();
  } finally {
    child.stdin.end();
    await closed;
  }
});
