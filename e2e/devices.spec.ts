import AxeBuilder from '@axe-core/playwright';
import { Simulator } from '../server/simulator/testing/simulator.ts';
import { expect, test as base } from './fixtures.ts';

const test = base.extend<{ sim: Simulator }>({
  // eslint-disable-next-line no-empty-pattern
  sim: async ({}, use) => {
    const sim = new Simulator('max');
    await use(sim);
    sim.close();
  },
});

test('an administrator finds the throttling tile, and its band over power and temperature', async ({
  page,
  sim,
  startServer,
}) => {
  const server = await startServer([], sim);
  await page.goto(`${server.url}#/devices`);
  const places = page.getByRole('table', { name: 'Cards and tiles' }).getByRole('row');
  await expect(places).toHaveCount(1 + 2 * 3);
  await expect(places.filter({ hasText: /1600 MHz.*1600 MHz/s })).toHaveCount(4);

  sim.holdTemperature(97, { device: 1, tile: 0 });
  sim.throttle({ device: 1, tile: 0, reasons: ['thermal'], durationMs: 600_000, mhz: 800 });
  const slow = places.filter({ hasText: 'Throttling: thermal limit' });
  await expect(slow).toHaveText(/Tile 0.*50% slower than its busy peers.*1600 MHz.*800 MHz.*97 °C/s);
  await expect(slow.getByRole('link')).toHaveAccessibleName(/^1: .*tile 0$/);
  const episode = page.getByRole('table', { name: 'Throttle episodes' }).getByRole('row', { name: /thermal limit/ });
  await expect(episode).toHaveText(/tile 0.*1600 MHz.*800 MHz/s);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await episode.getByRole('link').click();
  const tracks = page.getByRole('region', { name: 'Tracks' });
  await expect(tracks).toHaveText(
    /Throttling.*Tile power.*GPU temperature.*GPU actual frequency.*GPU requested frequency/s,
  );
  await page.keyboard.press('.');
  await expect(page.getByRole('region', { name: 'Details' })).toContainText('thermal limit');
});

test('shows reasons for missing readings, and sets and restores a range', async ({ page, sim, startServer }) => {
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
