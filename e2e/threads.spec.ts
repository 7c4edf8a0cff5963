import { expect, test } from './fixtures.ts';

const THREADS = 30_000;
const rows = Array.from({ length: THREADS }, (_, id) => {
  const start = 4000 * Math.floor(id / 100);
  return `${start},${start + (id % 1000 === 7 ? 3000 : 1000)},${id},${id % 100}`;
});

test('a large table shows its preview at once, and keeps a choice made before its records came', async ({
  page,
  startServer,
}) => {
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/recordings/*/threads', (route) => held.then(() => route.continue()));
  await page.goto(`${(await startServer()).url}#/recordings`);
  const buffer = Buffer.from(['start,end,group,core', ...rows, ''].join('\n'));
  await page.locator('input[type=file]').setInputFiles({ name: 'threads.csv', mimeType: 'text/csv', buffer });

  const colorsInLanes = () =>
    page
      .getByRole('img', { name: 'Thread lanes' })
      .locator('canvas')
      .evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
  await expect(page.getByText('The lanes are a preview until all 30,000 threads are read')).toBeVisible();
  await expect.poll(colorsInLanes).toBeGreaterThan(2);
  await page.getByRole('button', { name: /^Stragglers\s*30 of 30,000 work-groups/ }).click();

  release();
  await expect(page.getByText('30 threads selected')).toBeVisible();
  await page.getByRole('img', { name: 'Thread lanes' }).hover();
  await expect(page.getByRole('tooltip')).toContainText('Work-group');
});
