import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { getBuckets } from '../shared/api/timeline.ts';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { field, openTab } from './page.ts';

const INSTRUMENTED = `ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
typedef struct { ulong start; ulong end; } Info;

__kernel void churn(__global uint* out, __global Info* info) {
  ulong start = intel_get_cycle_counter();
  uint id = get_global_id(0), x = id;
  int rounds = id % 16 == 5 ? 400000 : 10000;
  for (int i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 1664525u + 1u;
  out[id] = x;
  info[id].start = start;
  info[id].end = intel_get_cycle_counter();
}
`;

// Tiles that overhang the matrix take a path that is far slower, and gives the same sums.
const GEMM = `__kernel void gemm(int n, __global const float* a, __global const float* b, __global float* c) {
  int x = get_global_id(0), y = get_global_id(1);
  bool overhangs = (get_group_id(0) + 1) * get_local_size(0) > n || (get_group_id(1) + 1) * get_local_size(1) > n;
  float sum = 0
  if (overhangs) {
    for (int part = 0; part < PARTS; part++)
      for (int k = 0; k < n; k++)
        if (k % PARTS == part) sum += a[min(y, n - 1) * n + k] * b[k * n + min(x, n - 1)];
  } else {
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  }
  if (x < n && y < n) c[y * n + x] = sum;
}
`;

const upTo = (count: number) => [...Array(count).keys()];
const textFile = (name: string, text: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const editor = (page: Page) => page.getByRole('textbox', { name: 'Kernel source' });
const run = (page: Page) => page.getByRole('button', { name: 'Run', exact: true }).click();

async function openLab(page: Page, url: string) {
  await page.goto(`${url}#/kernels`);
  await page.getByLabel('Device').selectOption('cpu');
}

async function fillForm(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

/** Opens the finding, and reads the work-groups that it selects. A busy machine may add to those that were planted. */
async function stragglers(page: Page) {
  await page.getByRole('button', { name: /^Stragglers/ }).click();
  await expect(page.getByText(/\d selected|s selected/)).toBeVisible();
  await openTab(page, 'Work-groups');
  const names = await page.getByRole('table', { name: 'Work-groups' }).locator('td:first-child').allInnerTexts();
  return names.map((name) => parseInt(name));
}

test('an uploaded kernel that times itself shows its slow threads, and its output is right', async ({
  page,
  startServer,
}) => {
  await openLab(page, (await startServer()).url);
  await page.locator('input[type=file]').setInputFiles(textFile('churn.cl', INSTRUMENTED));
  await expect(page.getByLabel('Timing buffer')).toHaveValue('info');
  await fillForm(page, { 'Global size': '128', 'Local size': '1', out: '128', info: '128' });
  await run(page);

  await expect(page.getByText('0 invalid')).toBeVisible();
  const found = await stragglers(page);
  expect(found).toEqual(expect.arrayContaining(upTo(128).filter((id) => id % 16 === 5)));
  expect(found.length).toBeLessThan(64);

  await page.reload();
  await expect(page.getByRole('button', { name: /^Stragglers/ })).toHaveAttribute('aria-expanded', 'true');
  await expect(editor(page)).toContainText('__kernel void churn');

  const expected = upTo(128).map((id) => {
    let x = id;
    for (let i = id % 16 === 5 ? 400_000 : 10_000; i > 0; i--) x = (Math.imul(x ^ (x >>> 7), 1664525) + 1) >>> 0;
    return x;
  });
  await openTab(page, 'Outputs');
  await expect(page.getByRole('table', { name: 'Elements of out' }).locator('td').nth(5)).toHaveText(`${expected[5]}`);
  const [saved] = await Promise.all([page.waitForEvent('download'), page.getByText('Download .bin').click()]);
  expect(readFileSync(await saved.path())).toEqual(Buffer.from(Uint32Array.from(expected).buffer));
});

test('a kernel author goes from a pasted GEMM with a slow edge to a sweep', async ({ page, startServer }) => {
  await openLab(page, (await startServer()).url);
  const problems = page.getByRole('region', { name: 'Problems' });
  const line = (text: string) => page.locator('.cm-line', { hasText: text });

  await test.step('a compile error points at its line, and the text outlives a reload', async () => {
    await editor(page).fill(GEMM);
    await expect(problems.getByRole('button', { name: 'kernel.cl:4' })).toBeVisible();
    await expectAccessible(page);
    await page.reload();
    await expect(line('float sum = 0').locator('.cm-lintRange-error, .cm-lintPoint-error')).toBeAttached();
    await line('float sum = 0').click();
    await page.keyboard.press('End');
    await page.keyboard.type(';');
  });

  await test.step('an undefined name gets a field, and the form comes from the signature', async () => {
    await page.getByLabel('Value of PARTS').fill('16');
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('a', { exact: true })).toHaveValue('n*n:random');
    await fillForm(page, { n: '196', 'Local size': '16,16', a: 'n*n:2', b: 'n*n:3' });
    await run(page);
    await expect(page.getByRole('alert')).toContainText('does not divide');
    await expect(page.getByLabel('Local size', { exact: true })).toHaveAttribute('aria-invalid', 'true');
    await fillForm(page, { 'Global size': 'roundup(n,16),roundup(n,16)' });
  });

  await test.step('a finding names the edge work-groups', async () => {
    await run(page);
    await expect(page.getByText(/^Median of \d+/)).toBeVisible();
    const edge = upTo(13 * 13).filter((id) => id % 13 === 12 || id >= 12 * 13);
    const found = await stragglers(page);
    expect(found).toEqual(expect.arrayContaining(edge));
    // The pattern is named for as long as a busy machine has added no more than a few.
    await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
      found.length < edge.length + 4 ? 'edge of the NDRange, at x = 12 and y = 12' : `${found.length} of 169`,
    );
  });

  await test.step('a region shows its cost beside the source', async () => {
    await editor(page).press('Control+Home');
    for (let at = 1; at <= 8; at++) await page.keyboard.press(at < 6 ? 'ArrowDown' : 'Shift+ArrowDown');
    await page.keyboard.press('Control+m');
    await run(page);
    await expect(line('for (int part')).toHaveAttribute('data-label', /^region1 [\d.]+ %$/);
    await openTab(page, 'Regions');
    await expect(page.getByRole('table', { name: 'Regions' })).toContainText('6–8');
    await openTab(page, 'Outputs');
    await expect(page.getByRole('table', { name: 'Buffers' })).toContainText((196 ** 3 * 6).toLocaleString('en'));
  });

  await test.step('undo brings a deleted region back, also after a look at a header that is pasted in', async () => {
    const regions = page.getByRole('list', { name: 'Marked regions' });
    await editor(page).fill('#include "missing.h"');
    await expect(regions).toBeHidden();
    await problems.getByRole('button', { name: 'Paste it' }).click();
    await editor(page).fill('// pasted');
    await page.getByRole('list', { name: 'Files' }).getByRole('button', { name: 'kernel.cl' }).click();
    await editor(page).press('Control+z');
    await expect(regions).toContainText('lines 6–8');
    await page.getByRole('button', { name: 'Remove missing.h' }).click();
    await expect(page.getByText('edited since')).toBeHidden();
  });

  await test.step('a sweep ranks launches that give the same output, and one can be taken', async () => {
    await openTab(page, 'Sweep');
    await fillForm(page, { 'Local sizes': '4,4', 'Values of PARTS': '1 16' });
    await page.getByRole('button', { name: /^Sweep 2/ }).click();
    const rows = page.getByRole('table', { name: 'Sweep results' }).locator('tbody tr');
    await expect(rows).toHaveCount(3);
    await expect(rows.filter({ hasNotText: 'baseline' })).toContainText(['identical', 'identical']);
    const speedups = (await rows.locator('td:nth-child(5)').allInnerTexts()).map(parseFloat);
    expect(speedups).toEqual(speedups.toSorted((a, b) => b - a));
    await expectAccessible(page);
    await page.reload();
    await expect(page.getByRole('link', { name: 'Compare' })).toBeVisible();
    await page.getByRole('button', { name: '4×4 PARTS=1', exact: true }).click();
    await expect(page.getByText('208×208 in groups of 4×4')).toBeVisible();
  });
});

test('a run on a GPU links to its launches on Live', async ({ page, startServer }) => {
  const server = await startServer(['--simulate', 'arc']);
  await page.goto(`${server.url}#/kernels`);
  await page.getByLabel('Device').selectOption({ index: 0 });
  await editor(page).fill('__kernel void fill(__global int* out) { out[get_global_id(0)] = 1; }');
  await fillForm(page, { 'Global size': '64' });
  await run(page);
  await page.getByRole('link', { name: 'On Live' }).click();
  await expect(page.getByRole('group', { name: /^Kernel/ })).toBeVisible();
  const [startNs, endNs] = field(page, 'range');
  const { spans } = await server.api.call(getBuckets, { source: 'live', series: [], pixels: 1000, startNs, endNs });
  expect(spans).toContainEqual(expect.objectContaining({ kind: 'kernel', name: 'fill' }));
});
