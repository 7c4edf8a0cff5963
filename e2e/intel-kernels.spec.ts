import { expect, test } from './fixtures.ts';
import { openTab } from './page.ts';

const OCL_ICD_VENDORS = process.env.ZESCOPE_TEST_INTEL_CPU;
test.skip(!OCL_ICD_VENDORS, 'Intel’s CPU runtime is not installed.');

for (const title of ['Sub-group sum', 'DPAS matrix product']) {
  test(`the example "${title}" shows its work-groups on Intel’s CPU runtime`, async ({ page, startServer }) => {
    const { url } = await startServer([], { env: { OCL_ICD_VENDORS } });
    await page.goto(`${url}#/kernels`);
    await page.getByLabel('Device').selectOption('cpu');
    await page.getByRole('button', { name: title }).click();
    await expect(page.getByText('0 invalid')).toBeVisible();
    await expect(page.getByText(/256 work-groups/).first()).toBeVisible();
    await openTab(page, 'Details');
    await expect(page.getByRole('table', { name: 'Plain and probed kernels' })).toBeVisible();
    await expect(page.getByText('these times are not a GPU’s')).toHaveCount(title.startsWith('DPAS') ? 1 : 0);
  });
}
