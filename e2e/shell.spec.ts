import { gzipSync } from 'node:zlib';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, valueOf } from './page.ts';

test('a visitor signs in, and finds the commands by keyboard', async ({ page, simulate, startServer }) => {
  const server = await startServer([], { env: simulate('arc').env });
  const files = new Set<string>();
  page.on('request', (request) => /\.(js|css)$/.test(request.url()) && files.add(request.url()));

  await test.step('without the token the page says how to get in, and keeps the view', async () => {
    await page.goto(`${server.origin}/#/live?v=1&window=60000000000`);
    await expect(page.getByRole('heading', { name: 'This server needs its token' })).toBeVisible();
    await page.getByLabel('Token or URL').fill(server.url);
    await page.keyboard.press('Enter');
    await expect(button(page, '1 min')).toHaveAttribute('aria-pressed', 'true');
    expect(page.url()).not.toContain(server.token);
  });

  await test.step('the first load is under 150 kB', async () => {
    await expect(valueOf(page, 'GPU temperature')).toContainText('°C');
    const bodies = await Promise.all([...files].map(async (url) => (await page.request.get(url)).body()));
    expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(150_000);
  });

  await test.step('a script is gzipped for those who accept that, and may be kept', async () => {
    const script = [...files].find((url) => url.endsWith('.js'))!;
    const [gzipped, plain] = await Promise.all(
      ['gzip', 'identity'].map((coding) => page.request.get(script, { headers: { 'Accept-Encoding': coding } })),
    );
    expect(gzipped.headers()).toMatchObject({ 'content-encoding': 'gzip', vary: 'Accept-Encoding' });
    expect(gzipped.headers()['cache-control']).toContain('immutable');
    expect(plain.headers()).not.toHaveProperty('content-encoding');
    expect(await plain.text()).toBe(await gzipped.text());
  });

  await test.step('the help lists the keys of what is on the screen', async () => {
    await page.keyboard.press('?');
    await expect(page.getByRole('dialog')).toContainText(/Zoom in\s*Ctrl\+wheel, pinch\s*W/);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('the palette runs a command, and typing in a field runs none', async () => {
    await page.keyboard.press('Control+Shift+P');
    await page.keyboard.type('filter tracks');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('searchbox', { name: 'Filter the tracks' })).toBeFocused();
    await page.keyboard.type('power');
    await expect(page.getByTestId('value')).toHaveCount(1);
    await expect(button(page, '1 min')).toHaveAttribute('aria-pressed', 'true');
  });

  await test.step('keys that follow Esc at once are not lost, and the palette opens empty', async () => {
    await page.keyboard.press('Control+K');
    await page.keyboard.type('zoom');
    const wasTaken = await page.evaluate(async () => {
      document.querySelector('dialog')!.requestClose();
      await Promise.resolve();
      const key = new KeyboardEvent('keydown', { key: 'k', ctrlKey: true, bubbles: true, cancelable: true });
      return !document.activeElement!.dispatchEvent(key);
    });
    expect(wasTaken).toBe(true);
    await expect(page.getByRole('combobox', { name: 'Command' })).toHaveValue('');
    await page.keyboard.press('Escape');
  });

  await test.step('a page is found as it was left', async () => {
    await page.keyboard.press('Enter');
    await page.keyboard.press('4');
    await expect(page).toHaveTitle('Devices · zescope');
    await page.keyboard.press('1');
    await expect(page.getByRole('searchbox', { name: 'Filter the tracks' })).toHaveValue('power');
  });
});
