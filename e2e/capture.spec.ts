import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { nativePath, programPath } from '../server/system/paths.ts';
import { expect, test } from './fixtures.ts';

test('a captured launch with a global offset opens on the page, and shows its threads', async ({
  page,
  startServer,
}) => {
  const folder = test.info().outputPath('launches');
  const command = ['capture', '-o', folder, '--', nativePath('capture-subject'), 'linked'];
  execFileSync(process.execPath, [programPath('cli'), ...command]);

  await page.goto(`${(await startServer()).url}#/kernels`);
  await page.getByLabel('Device').selectOption('cpu');
  await page.locator('input[type=file]').setInputFiles(readdirSync(folder).map((name) => path.join(folder, name)));
  await expect(page.getByLabel('Global size', { exact: true })).toHaveValue(/^8, ?4$/);
  await page.getByRole('button', { name: 'Run', exact: true }).click();

  await expect(page.getByText('0 invalid')).toBeVisible();
  await expect(page.locator('dt:text-is("Expected output") + dd').first()).toContainText(/identical/i);
});
