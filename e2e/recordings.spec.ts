import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import path from 'node:path';
import { programPath } from '../server/system/paths.ts';
import { testEnv } from '../server/testing/environment.ts';
import { tracedProgram } from '../server/tracing/testing/program.ts';
import { followJob } from '../shared/api/jobs.ts';
import { runKernel } from '../shared/api/kernels.ts';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, drag, dropFile } from './page.ts';

const fixture = (name: string) =>
  readFileSync(new URL(`../server/recordings/formats/fixtures/${name}`, import.meta.url), 'utf8');

const drop = (page: Page, name: string, text = fixture(name)) => dropFile(page, name, text);

const selectedTab = (page: Page) => page.getByRole('tab', { selected: true }).first();

test('each dropped file opens in a view that suits it, and can be found, renamed, deleted and restored', async ({
  page,
  startServer,
}) => {
  await page.goto(`${(await startServer()).url}#/recordings`);
  await drop(page, 'letter.txt', 'Dear reader');
  await expect(page.getByRole('alert')).toContainText(/letter.txt was not added.*xpu-smi/);
  await page.getByRole('button', { name: 'Dismiss' }).click();

  await drop(page, 'threads.csv');
  await expect(selectedTab(page)).toHaveText('Threads');

  await drop(page, 'query.csv');
  const firstRow = page.getByRole('table', { name: 'Kernel metrics' }).getByRole('row').nth(1);
  await expect(firstRow).toContainText('add[SIMD16');
  await page.getByRole('button', { name: 'GpuTime', exact: true }).click();
  await expect(firstRow).toContainText('=scale<int, 4>');
  await expect(page).toHaveURL(/sort=/);
  await page.reload();
  await expect(firstRow).toContainText('=scale<int, 4>');

  await page.getByRole('button', { name: 'Rename' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('<b>Tuesday</b>');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: '<b>Tuesday</b>' })).toBeVisible();
  await page.getByRole('link', { name: 'Library' }).click();
  await page.getByRole('searchbox').fill('tuesday');
  const links = page.getByRole('table', { name: 'Recordings' }).getByRole('link');
  await expect(links).toHaveText(['<b>Tuesday</b>']);
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Delete/ }).click();
  await expect(links).toHaveCount(0);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(links).toHaveCount(1);

  const link = await links.getAttribute('href');
  await page.setViewportSize({ width: 390, height: 720 });
  await expect(page.getByRole('button', { name: /^Delete/ })).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: /^Delete/ }).click();
  await page.getByRole('link', { name: 'Trash' }).click();
  await expect(button(page, 'Restore <b>Tuesday</b>')).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await page.evaluate((hash) => (location.hash = hash!), link);
  await expect(page.getByText('"<b>Tuesday</b>" is in the trash.')).toBeVisible();
  await button(page, 'Restore it').click();
  await expect(page.getByRole('heading', { name: '<b>Tuesday</b>' })).toBeVisible();
});

test('a file is taken before the server has said who is asking, whether dropped or chosen', async ({
  page,
  startServer,
}) => {
  const { url, origin } = await startServer();
  await page.goto(origin);
  await expect(page.getByRole('heading', { name: 'needs its token' })).toBeVisible();
  await drop(page, 'threads.csv');
  await expect(page.getByText('Sign in before you open a file.')).toBeVisible();

  await page.routeWebSocket(/./, () => {});
  await page.route('**/session', () => {});
  await page.goto(`${url}#/recordings`);
  await drop(page, 'threads.csv');
  await expect(selectedTab(page)).toHaveText('Threads');

  const chosen = test.info().outputPath('größe.csv');
  writeFileSync(chosen, fixture('query.csv'));
  await page.getByRole('link', { name: 'Library' }).click();
  await page.locator('input[type=file]').setInputFiles(chosen);
  await expect(page.getByRole('heading', { name: 'größe' })).toBeVisible();
});

test('a range is annotated, totalled by kernel, linked to and exported', async ({ page, startServer }) => {
  await page.goto(`${(await startServer()).url}#/recordings`);
  await drop(page, 'sampled.txt');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await drag(page, 0.4, 0.8);
  await page.getByRole('button', { name: 'Annotate' }).click();
  await page.getByRole('textbox', { name: 'Note' }).fill('The busy part');
  await page.keyboard.press('Enter');

  await page.getByRole('tab', { name: /^Notes\s*1/ }).click();
  await page.getByRole('listitem').filter({ hasText: 'The busy part' }).getByRole('link').click();
  await page.reload();
  await page.getByRole('button', { name: 'By kernel' }).click();
  await expect(page.getByText(/^The selected/)).toBeVisible();

  await page.getByRole('button', { name: 'Export' }).click();
  const saved = page.waitForEvent('download');
  await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
  const csv = readFileSync(await (await saved).path(), 'utf8');
  expect(csv).toMatch(/XVE_ACTIVE,30\.5,%/);
  expect(csv).not.toContain('XVE_ACTIVE,10.5');

  await page.getByRole('button', { name: 'Show the whole recording' }).click();
  await expect(page.getByRole('row', { name: /saxpy/ })).toContainText(/2\s*5 µs.*400 B/);
});

test('the live view is recorded, and its past is saved', async ({ page, startServer }) => {
  await page.goto((await startServer(['--simulate', 'arc'])).url);
  await page.getByRole('button', { name: 'Record', exact: true }).click();
  await page.getByRole('button', { name: /^Stop recording (?!0:00)/ }).click();
  await page.getByRole('button', { name: 'Save last minute' }).click();
  await expect(page.getByText(/^Saved .* at full rate/)).toBeVisible();
  await page.getByRole('link', { name: /^Recordings/ }).click();
  await page.getByRole('link', { name: /^Recording 2/ }).click();
  await page.getByRole('tab', { name: 'Summary' }).click();
  await expect(page.getByRole('table', { name: 'Series' }).first()).toContainText('XVE_ACTIVE');
  for (const title of ['Tile', 'Max', 'By']) await expect(button(page, title).first()).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('main').getByText('simulated', { exact: true })).toBeVisible();
});

test('a traced program’s summary counts the driver’s launches', async ({ page, simulate, startServer }) => {
  const driver = simulate('arc');
  const cwd = test.info().outputPath();
  const program = tracedProgram(cwd).linked('immediate', 'child');
  const record = ['record', '--trace', '--no-counters', '-o', 'traced.zescope', '--', ...program];
  execFileSync(process.execPath, [programPath('cli'), ...record], {
    cwd,
    env: { ...testEnv, ...driver.env },
    stdio: 'pipe',
  });

  await page.goto(`${(await startServer()).url}#/recordings`);
  await page.locator('input[type=file]').setInputFiles(path.join(cwd, 'traced.zescope'));
  await page.getByRole('tab', { name: 'Summary' }).click();
  const fact = (name: string) => page.locator(`dt:text-is("${name}") + dd`);
  await expect(fact('Program')).toHaveText(/immediate child, which exited with 0$/);
  await expect(fact('Trace')).toContainText(`${driver.read().launches.length} launches in 2 processes`);
  await expect(page.getByText('A peak of 4 KiB')).toHaveCount(2);

  await page.getByRole('tab', { name: 'Assembly' }).click();
  await page.getByRole('combobox', { name: 'Kernel' }).selectOption('app::Stencil');
  await expect(page.getByRole('listbox', { name: 'Assembly' })).toContainText('send');
});

test('two kept runs are compared, down to their source', async ({ page, startServer }) => {
  const { url, api } = await startServer();
  for (const [title, factor] of [
    ['Before', 2],
    ['After', 3],
  ] as const) {
    const files = { 'k.cl': `__kernel void scale(__global int *a) {\n  a[get_global_id(0)] *= ${factor};\n}\n` };
    const launch = { title, source: 'k.cl', files, global: 4096, local: 64, args: { a: '4096:1' } };
    await followJob(api, await api.call(runKernel, { launch, device: 'cpu', repeats: 9 }));
  }
  await page.goto(`${url}#/recordings`);
  for (const title of ['After', 'Before']) await page.getByRole('checkbox', { name: `Compare ${title}` }).check();
  await page.getByRole('button', { name: 'Compare', exact: true }).click();

  await expect(page.getByRole('row', { name: /scale/ })).toContainText(/% to .*%/);
  await expect(page.getByRole('img', { name: /^Thread durations/ })).toBeVisible();
  await expect(page.getByText('Different outputs: the sums of a disagree.')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Table of Launch times (measured)').click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /^50 / })).toHaveText(/50\s*[\d.]+ .?s\s*[\d.]+ .?s/);
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Source' }).click();
  await expect(page.locator('.removed')).toContainText('*= 2;');
  await expect(page.locator('.added')).toContainText('*= 3;');

  await page.getByRole('link', { name: 'Library' }).click();
  await page.getByRole('link', { name: 'Before' }).click();
  await expect(page.locator('.cm-content').first()).toContainText('*= 2;');
});
