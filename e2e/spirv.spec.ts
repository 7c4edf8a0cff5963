import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from './fixtures.ts';
import { openTab } from './page.ts';

test('SPIR-V opens, runs and is listed, and its stored run brings it back', async ({ page, startServer }, info) => {
  const cwd = info.outputPath();
  mkdirSync(cwd, { recursive: true });
  writeFileSync(path.join(cwd, 'k.cl'), 'kernel void fill(global int* out) { out[get_global_id(0)] = 3; }');
  execFileSync('ocloc', '-file k.cl -device acm-g10 -spv_only -output k -output_no_suffix'.split(' '), { cwd });

  await page.goto(`${(await startServer(['--simulate', 'arc'])).url}#/kernels`);
  await page.getByLabel('Device').selectOption({ index: 0 });
  await page.locator('input[type=file]').setInputFiles(path.join(cwd, 'k.spv'));
  await expect(page.getByLabel('out', { exact: true })).toHaveValue('65536');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await openTab(page, 'Outputs');
  await expect(page.getByText('196,608')).toBeVisible();
  await expect(page.getByText('This launch needs')).toBeHidden();

  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith('zescope.draft.')) localStorage.removeItem(key);
  });
  await page.reload();
  await expect(page.getByText('k.spv is compiled')).toBeVisible();
  await openTab(page, 'Assembly');
  await expect(page.getByRole('listbox', { name: 'Assembly' })).toContainText('send');
});
