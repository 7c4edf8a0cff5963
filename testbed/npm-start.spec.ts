// The main job, as a user of Debian sid with an Arc B580 would do it. The stage has set this checkout up in a clean root.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test as base } from '../e2e/fixtures.ts';
import { button, openTab } from '../e2e/page.ts';
import { whenServing } from '../server/testing/serve.ts';
import { Machine } from './machine.ts';
import { bed, sidCheckout } from './setup/paths.js';
import { checkoutMounts } from './setup/sid-checkout.js';
import { xe } from './sysfs/xe.ts';

const test = base.extend<{ machine: Machine }>({
  // eslint-disable-next-line no-empty-pattern
  machine: async ({}, use) => {
    const machine = new Machine();
    await use(machine);
    await machine.close();
  },
});

const SELF_TIMED = `ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
typedef struct { ulong start; ulong end; } Info;

kernel void roots(global float* out, global Info* info) {
  ulong start = intel_get_cycle_counter();
  size_t id = get_global_id(0);
  out[id] = native_sqrt((float)id);
  info[id].start = start;
  info[id].end = intel_get_cycle_counter();
}
`;

test('`npm start` left Intel’s packages alone, and built every native part that sid can have', () => {
  const said = readFileSync(path.join(bed, 'npm-start.log'), 'utf8');
  expect(said).toContain('Building the native parts');
  expect(said).not.toMatch(/left out|failed|^ +(intel-opencl-icd|libze-intel-gpu1|libze1) /m);
});

test('`npm start` serves the real driver’s telemetry, frequency control, launches and assembly', async ({
  page,
  machine,
}) => {
  const command = ['npm', 'start', '--silent', '--', '--port', '0', '--json', '--allow-frequency-control'];
  const { child } = machine.spawn(command, { cwd: sidCheckout, mounts: checkoutMounts });
  const { url } = await whenServing(child);

  await page.goto(`${url}#/devices`);
  const card = page.getByRole('table', { name: 'Cards and tiles' }).getByRole('row', { name: /B580/ });
  await expect(card).toContainText('150 W');
  await expect(card).toContainText('61 °C');
  await expect(page.getByText(/simulated/i)).toHaveCount(0);

  await card.getByRole('link').first().click();
  await openTab(page, 'Frequency');
  const range = () => ['min_freq', 'max_freq'].map((name) => machine.read(`${xe.frequency}/${name}`));
  await page.getByLabel('Maximum').first().fill('2000');
  await page.getByRole('button', { name: 'Set range' }).first().click();
  await expect.poll(range).toEqual(['1200', '2000']);
  await button(page, 'Restore now').click();
  await expect.poll(range).toEqual(['1200', '2850']);

  await page.goto(`${url}#/kernels`);
  const file = { name: 'roots.cl', mimeType: 'text/plain', buffer: Buffer.from(SELF_TIMED) };
  await page.locator('input[type=file]').setInputFiles(file);
  await page.getByLabel('Device', { exact: true }).selectOption({ index: 0 });
  const fields = { out: '1024', info: '1024', 'Global size': '1024', 'Local size': '64' };
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, 'Run').click();
  await expect(page.getByLabel('Timing', { exact: true })).toContainText(/Median of \d+/);

  await openTab(page, 'Assembly');
  await expect(page.getByLabel('Target')).toHaveValue(/^bmg/);
  await page.getByRole('listbox', { name: 'Source lines' }).getByRole('option', { name: 'ulong start =' }).click();
  const selected = page.getByRole('listbox', { name: 'Assembly' }).getByRole('option', { selected: true });
  await expect(selected.filter({ hasText: 'tm0' }).first()).toBeVisible();
});
