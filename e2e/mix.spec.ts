import type { Page } from '@playwright/test';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';

const SOURCE = `kernel void mirror(global const float *a, global float *out) {
  local float tile[64];
  int id = get_local_id(0);
  tile[id] = a[id * 16];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id & 1)
    out[id] = native_sqrt(tile[63 - id]);
}
`;

async function openKernel(page: Page, url: string) {
  await page.goto(`${url}#/kernels`);
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'mirror.cl', mimeType: 'text/plain', buffer: Buffer.from(SOURCE) });
  const fields = { a: '1024', out: '64', 'Global size': '64', 'Local size': '64' };
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

test('a click on a source line shows its assembly, and the other way round', async ({ page, startServer }) => {
  await openKernel(page, (await startServer()).url);
  await page.getByRole('tab', { name: 'Assembly' }).click();
  const source = page.getByRole('listbox', { name: 'Source lines' });
  const assembly = page.getByRole('listbox', { name: 'Assembly' });
  const selected = assembly.getByRole('option', { selected: true });

  await source.getByRole('option', { name: 'barrier(' }).click();
  await expect(selected.filter({ hasText: 'sync.bar' })).toBeInViewport();
  await expect(selected.filter({ hasText: 'math.sqt' })).toHaveCount(0);

  await assembly.getByRole('option', { name: 'math.sqt' }).first().click();
  await expect(source.getByRole('option', { selected: true })).toContainText('native_sqrt');

  await expectAccessible(page);
  await page.getByLabel('Compare with').selectOption('tgllp');
  const older = page.getByRole('listbox', { name: 'Assembly: tgllp' });
  await expect(older.getByRole('option', { name: 'math.sqt', selected: true }).first()).toBeVisible();

  await page.getByRole('button', { name: 'Pin this version' }).click();
  await page
    .getByRole('textbox', { name: 'Kernel source' })
    .fill(SOURCE.replace('tile[64]', 'tile[512]').replace('63 - id', 'id * 8'));
  await expect(page.getByLabel('Kernel facts')).toContainText(/256\sB → 2\sKiB/);
});

test('the mix names the costly lines, and heats the editor’s gutter', async ({ page, startServer }) => {
  await openKernel(page, (await startServer()).url);
  await page.getByRole('tab', { name: 'Mix' }).click();
  const figures = page.getByLabel('Main figures');
  await expect(figures).toContainText(/Sub-groups\s*4/);
  await expect(page.getByRole('button', { name: /Lanes diverge at line 6/ })).toBeVisible();

  await page.getByRole('button', { name: /Uncoalesced access at line 4/ }).click();
  await expect(page.locator('.cm-activeLine')).toContainText('a[id * 16]');
  // Each sub-group reads 16 cache lines and writes 1.
  await page.getByLabel('Gutter').selectOption('Cache lines');
  await expect(page.locator('.cm-heat')).toHaveText(['94%', '6%']);
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Accesses' }).click();
  await expect(page.getByRole('row', { name: 'global read' })).toContainText(/a\s*4\s*64 B\s*16\s*1/);

  await page.getByRole('button', { name: 'Roofline' }).click();
  await page.getByRole('button', { name: 'Measure the roofline' }).click();
  await expect(page.getByRole('table', { name: 'Roofline' })).toContainText(/Memory\s*\S+ GB\/s\s*\S+ GB\/s/);

  await page.getByRole('combobox', { name: /^Lanes/ }).selectOption('32');
  await expect(figures).toContainText(/Sub-groups\s*2/);
});
