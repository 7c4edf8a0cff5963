import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { openTab } from './page.ts';

const SOURCE = `kernel void paint(write_only image2d_t out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  write_imagef(out, (int2)(x, y), (float4)(x < width / 2, y < height / 2, 0, 1));
}`;

test('an image argument is filled in from the signature, and its output is a picture', async ({
  page,
  startServer,
}) => {
  await page.goto(`${(await startServer()).url}#/kernels`);
  await page.getByLabel('Device').selectOption('cpu');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'paint.cl', mimeType: 'text/plain', buffer: Buffer.from(SOURCE) });
  await expect(page.getByLabel('out', { exact: true })).toHaveValue('width,height');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await openTab(page, 'Outputs');

  const canvas = page.getByRole('figure', { name: 'Picture of out' }).locator('canvas');
  const pixel = (x: number, y: number) =>
    canvas.evaluate((one: HTMLCanvasElement, at) => [...one.getContext('2d')!.getImageData(at.x, at.y, 1, 1).data], {
      x,
      y,
    });
  await expect.poll(() => pixel(10, 200)).toEqual([255, 0, 0, 255]);
  expect(await pixel(200, 10)).toEqual([0, 255, 0, 255]);
  await canvas.click({ position: { x: 20, y: 200 } });
  await expect(
    page.getByRole('table', { name: 'Elements of out' }).locator('tbody tr').first().locator('td'),
  ).toHaveText(['1', '0', '0', '1']);
  await expectAccessible(page);
});
