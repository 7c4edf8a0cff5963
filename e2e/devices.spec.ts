import { expect, test } from './fixtures.ts';
import { button, dropFile } from './page.ts';

test('an administrator finds the throttling tile, and its band over power and temperature', async ({
  page,
  simulate,
  startServer,
}) => {
  const sim = simulate('max');
  const server = await startServer([], sim);
  await page.goto(`${server.url}#/devices`);
  const locations = page.getByRole('table', { name: 'Cards and tiles' }).getByRole('row');
  await expect(locations).toHaveCount(1 + 2 * 3);
  await expect(locations.filter({ hasText: /1600 MHz.*1600 MHz/s })).toHaveCount(4);

  sim.holdTemperature(97, { device: 1, tile: 0 });
  sim.throttle({ device: 1, tile: 0, reasons: ['thermal'], durationMs: 600_000, mhz: 800 });
  const slow = locations.filter({ hasText: 'Throttling: thermal limit' });
  await expect(slow).toHaveText(/Tile 0.*50% slower than its busy peers.*1600 MHz.*800 MHz.*97 °C/s);
  await expect(slow.getByRole('link')).toHaveAccessibleName(/^1: .*tile 0$/);
  const episode = page.getByRole('table', { name: 'Throttle episodes' }).getByRole('row', { name: /thermal limit/ });
  await expect(episode).toHaveText(/tile 0.*1600 MHz.*800 MHz/s);
  await slow.getByRole('button', { name: /^Highest temperature/ }).click();
  await expect(page.getByRole('dialog').getByRole('row').last()).toContainText('97 °C');
  await page.keyboard.press('Escape');

  await episode.getByRole('link').click();
  const tracks = page.getByRole('region', { name: 'Tracks' });
  await expect(tracks).toHaveText(
    /Throttling.*Tile power.*GPU temperature.*GPU actual frequency.*GPU requested frequency/s,
  );
  // The tracks are listed before their spans have come.
  await expect(async () => {
    await page.keyboard.press('.');
    await expect(page.getByRole('region', { name: 'Details' })).toContainText('thermal limit', { timeout: 2000 });
  }).toPass();
});

test('shows reasons for missing readings, and sets and restores a range', async ({ page, simulate, startServer }) => {
  const sim = simulate('max');
  sim.set({ sensorsDenied: true });
  const server = await startServer(['--allow-frequency-control'], sim);
  await page.goto(`${server.url}#/devices`);
  await page.getByRole('link', { name: /^0: .*tile 1$/ }).click();
  await page.getByRole('tab', { name: 'Sensors' }).click();
  await expect(page.getByRole('region', { name: 'Power' })).toContainText('Permission was denied');
  await expect(page.getByRole('region', { name: 'Engines' })).toContainText('perf_event_paranoid');

  await page.getByRole('tab', { name: 'Frequency' }).click();
  const range = () => sim.read().frequencyRanges.find(({ device, tile }) => device === 0 && tile === 1);
  await page.getByLabel('Maximum').fill('1010');
  await page.getByRole('button', { name: 'Set range' }).click();
  await expect(page.getByRole('row', { name: /^GPU tile 1/ })).toContainText('200–1000 MHz');
  expect(range()).toMatchObject({ min: 200, max: 1000 });
  await page.getByRole('button', { name: 'Restore now' }).click();
  await expect.poll(range).toMatchObject({ min: 200, max: 1600 });
});

test('a kernel runs with the clock pinned, and the range comes back', async ({ page, simulate, startServer }) => {
  const sim = simulate('arc');
  const [original] = sim.read().frequencyRanges;
  await page.goto((await startServer(['--allow-frequency-control'], sim)).url);
  const files = { 'k.cl': 'kernel void k(global int *a) { a[get_global_id(0)] = 1; }' };
  await dropFile(page, 'k.json', JSON.stringify({ source: 'k.cl', files, global: 64, local: 32, args: { a: '64' } }));
  await expect(page).toHaveTitle('Kernels · zescope');
  await page.getByLabel('Device', { exact: true }).selectOption({ index: 0 });
  await button(page, 'Measure').click();
  await page.getByLabel('Pin the clock').fill('1200');
  await page.getByLabel('Timed launches').fill('3');
  await page.getByLabel('Add probes').uncheck();
  await page.keyboard.press('Escape');
  await button(page, 'Run').click();

  await expect(page.getByLabel('Timing', { exact: true })).toContainText('Median of 3');
  expect(sim.read().calls.zesFrequencySetRange).toBe(2);
  await expect.poll(() => sim.read().frequencyRanges[0]).toEqual(original);
});
