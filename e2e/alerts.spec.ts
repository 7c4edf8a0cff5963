import { startWebhook } from '../server/alerts/testing/listener.ts';
import { expect, test } from './fixtures.ts';

test('an administrator’s rule catches the next throttle, calls the webhook, saves it, and Prometheus has it too', async ({
  page,
  simulate,
  startServer,
}) => {
  const simulator = simulate('max');
  const hook = await startWebhook();
  const server = await startServer(['--simulate', 'max'], { env: simulator.env });
  await page.goto(`${server.url}#/devices/alerts`);

  await page.getByLabel('Webhook URL').fill(hook.url);
  await page.getByRole('button', { name: 'Send a test' }).click();
  await expect.poll(() => hook.posts.splice(0).length).toBe(1);
  await page.getByRole('region', { name: 'Webhook' }).getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Add a rule' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('When').selectOption('throttling');
  await dialog.getByLabel('Save a recording').check();
  await dialog.getByLabel('s after').fill('1');
  await dialog.getByLabel('Name').fill('<b>Slow tile</b>');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('table', { name: 'Rules' })).toContainText('<b>Slow tile</b>');

  simulator.throttle({ device: 1, tile: 0, reasons: ['thermal'], durationMs: 600_000 });
  const row = page.getByRole('table', { name: 'Latest alerts' }).locator('tbody tr').first();
  await expect(row).toContainText(/firing.*GPU 1, tile 0.*simulated.*throttling \(thermal limit\)/is);
  await expect(page.getByRole('link', { name: '1 alert' })).toBeVisible();
  await expect.poll(() => hook.posts.map(({ body }) => body.alert)).toMatchObject([{ tile: 0, state: 'firing' }]);
  const headers = { Authorization: `Bearer ${server.token}` };
  const metrics = await (await page.request.get(`${server.origin}/metrics`, { headers })).text();
  expect(metrics.match(/^zescope_throttled\{.*domain="gpu".*\} 1$/gm)).toEqual([
    expect.stringMatching(/subdevice_id="0".*thermal limit/),
  ]);

  await row.getByRole('link', { name: 'Open the recording' }).click();
  await expect(page.getByRole('main')).toContainText('<b>Slow tile</b>');
  await expect(page.getByRole('region', { name: 'Tracks' })).toHaveText(/^[^#]*#1.*GPU throttle reasons/s);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole('link', { name: '1 alert' }).click();
  await expect(row.getByRole('link', { name: 'Open the recording' })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('link', { name: '1 alert' })).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1280, height: 720 });

  await page.goto(`${server.origin}/#/devices/doctor`);
  await expect(page.getByRole('table', { name: /Device 1/ }).getByRole('row', { name: /Counters/ })).toContainText(
    'Works',
  );
  await server.stop();
  hook.close();
});
