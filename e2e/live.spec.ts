import { readFileSync } from 'node:fs';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, drag, field, statisticsOf, track, valueOf } from './page.ts';

const NUMBER = /\d/;

test('counters and temperature arrive with the values that the driver emitted', async ({
  page,
  simulate,
  startServer,
}) => {
  const driver = simulate('arc');
  driver.holdTemperature(73);
  await page.goto((await startServer([], { env: driver.env })).url);

  await expect(valueOf(page, 'GPU temperature')).toHaveText('73 °C');
  await expect(valueOf(page, 'XVE_ACTIVE')).toHaveText(NUMBER);
  await expect(page.getByRole('region', { name: 'Tracks' }).getByText('simulated', { exact: true })).toBeVisible();
  await expect(page.getByTestId('stream-status')).toContainText(
    `${Number((driver.read().totals[0].periodNs / 1000).toPrecision(4))} µs granted`,
  );

  await button(page, 'Stop counters').click();
  await expect(page.getByTestId('stream-status')).toHaveText('Nobody holds the counters');
  await button(page, '1 h').click();
  await button(page, 'Table').click();
  const [emitted] = driver.read().totals;
  const bytesRead = emitted.sums.GPU_MEMORY_BYTE_READ - emitted.inGaps.GPU_MEMORY_BYTE_READ;
  await expect(
    page.getByRole('row', { name: 'GPU_MEMORY_BYTE_READ' }).getByTitle(bytesRead.toLocaleString('en')),
  ).toBeVisible();
  expect(parseFloat((await statisticsOf(page, 'XVE_ACTIVE')).Mean)).toBeCloseTo(emitted.means.XVE_ACTIVE, 1);
  expect(await statisticsOf(page, 'GPU temperature')).toMatchObject({ Least: '73 °C', Greatest: '73 °C' });
});

test('the view selects, returns to live, and survives a restart of the server', async ({
  page,
  simulate,
  startServer,
}, testInfo) => {
  const driver = simulate('arc');
  const options = { env: driver.env, dataDir: testInfo.outputPath('data') };
  driver.holdTemperature(61);
  const first = await startServer([], options);
  await page.goto(first.url);
  await expect(valueOf(page, 'GPU temperature')).toHaveText('61 °C');
  const length = (name: string) => field(page, name)?.reduce((start: number, end: number) => end - start);

  await test.step('select, mark and pin', async () => {
    const search = page.getByRole('searchbox', { name: 'Search counters' });
    await search.fill('XVE');
    await button(page, 'Pause').click();
    await expect.poll(() => length('range')).toBe(10e9);
    await expect.poll(() => field(page, 'watched')).toContain('XVE_ACTIVE');
    await expect(search).toHaveValue('XVE');
    await page.keyboard.press('l');
    await expect(button(page, 'Pause')).toBeVisible();
    await button(page, '10 s').click();
    await drag(page, 0.2, 0.3);
    await expect(button(page, 'Return to live')).toBeVisible();
    await page.keyboard.press('Escape');
    await drag(page, 0.5, 1);
    await expect(page.getByTestId('range-length')).toHaveText(/^(5|4\.99|5\.01) s$/);
    await expect.poll(async () => (await statisticsOf(page, 'GPU temperature')).Mean).toBe('61 °C');
    await page.keyboard.press('m');
    await valueOf(page, 'GPU temperature').hover();
    await button(page, 'Pin GPU temperature').click();
    await page.keyboard.press('f');
    await expect.poll(() => length('range')).toBeLessThan(6e9);
    await expect(page.getByText('Mark 1')).toBeVisible();
  });

  const second = await test.step('restart', async () => {
    const pinnedValue = page.getByRole('region', { name: 'Pinned tracks' }).getByTestId('value');
    const marked = page.url();
    await button(page, 'Return to live').click();
    await first.stop();
    await expect(page.getByRole('alert').first()).toContainText('The server is not answering');
    driver.holdTemperature(84);
    const restarted = await startServer(['--port', new URL(first.url).port], options);
    await expect(pinnedValue).toContainText('84 °C');

    await page.goto(marked);
    await page.reload();
    await expect(pinnedValue).toContainText('61 °C');
    await expect(page.getByText('Mark 1')).toBeVisible();
    return restarted;
  });

  await test.step('a suspended server is noticed', async () => {
    process.kill(second.pid, 'SIGSTOP');
    try {
      await expect(page.getByRole('banner')).toContainText('Not answering');
    } finally {
      process.kill(second.pid, 'SIGCONT');
    }
    await expect(page.getByRole('banner')).toContainText('Connected');
  });

  await test.step('save a picture', async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save as PNG').click()]);
    expect(
      readFileSync(await download.path())
        .subarray(1, 4)
        .toString(),
    ).toBe('PNG');
  });
});

test('conflicting counters are explained before the click, and each pass has its data', async ({
  page,
  simulate,
  startServer,
}) => {
  const driver = simulate('arc');
  const server = await startServer([], { env: driver.env });
  await page.goto(server.url);
  const search = page.getByRole('searchbox', { name: 'Search counters' });
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });

  await page.getByRole('tab', { name: 'Selected' }).click();
  await button(page, 'Remove all').click();
  await search.fill('L3_HTI');
  await page.getByRole('tabpanel').getByRole('button', { name: 'L3_HIT' }).click();
  await expect(row('L3_HIT')).toContainText('free');
  await row('L3_HIT').getByRole('checkbox').check();
  await expect(valueOf(page, 'L3_HIT')).toHaveText(NUMBER);

  await search.fill('sbid');
  await expect(row('XVE_STALL_SBID')).toContainText('+1 pass');
  await expect(row('XVE_STALL_SBID')).toContainText('L3_HIT');
  await row('XVE_STALL_SBID').getByRole('checkbox').check();
  await expect(page.getByTestId('conflict')).toContainText(
    /2 passes.*(L3_HIT.*XVE_STALL_SBID|XVE_STALL_SBID.*L3_HIT)/s,
  );
  await expect(track(page, 'XVE_STALL_SBID')).toHaveCount(0);
  await expect(page.getByText(/no track for XVE_STALL_SBID: pass \d has not run yet/)).toBeVisible();

  await page.getByRole('group', { name: 'Passes' }).getByRole('button', { pressed: false }).click();
  await expect(valueOf(page, 'XVE_STALL_SBID')).toHaveText(NUMBER);
  await expect(track(page, 'L3_HIT')).toBeVisible();
  const open = driver.read().totals.filter(({ open }) => open);
  expect(open.map(({ sums, means }) => 'XVE_STALL_SBID' in { ...sums, ...means })).toEqual([true]);

  await search.fill('ComputeBasic');
  await page.getByRole('tab', { name: 'Groups' }).click();
  await expect(row('ComputeBasic').getByRole('checkbox')).toBeDisabled();
  await expect(row('ComputeBasic')).toContainText('fits in none of the 2 passes');
  await expectAccessible(page);
  await row('ComputeBasic').getByRole('button', { name: 'Switch to it' }).click();
  await expect
    .poll(() =>
      driver
        .read()
        .totals.filter(({ open }) => open)
        .map(({ group }) => group),
    )
    .toEqual(['ComputeBasic']);
});

test('a tile’s throttling, dropped reports and EU stalls are shown', async ({ page, simulate, startServer }) => {
  const driver = simulate('max');
  await page.goto((await startServer([], { env: driver.env })).url);
  await button(page, 'Memory').click();
  await button(page, 'Table').click();
  await expect(page.getByRole('row', { name: /L3_HIT.*Tile 1.*\/s/ }).first()).toBeAttached();
  await expect(page.getByRole('columnheader', { name: 'Rate' })).toBeInViewport({ ratio: 0.99 });
  await button(page, 'Table').click();
  await button(page, 'Overview').click();
  await button(page, 'Tile 1').click();
  await expect(valueOf(page, 'GPU actual frequency')).toHaveText(NUMBER);
  await expect(valueOf(page, 'XVE_ACTIVE')).toHaveText(NUMBER);

  driver.throttle({ device: 0, tile: 1, reasons: ['thermal'], durationMs: 600_000 });
  // The tracks keep their values from the stream before, so the overflow may come before the new one has started.
  await expect(async () => {
    driver.overflow({ device: 0, tile: 1, reports: 200 });
    await expect(page.getByTestId('stream-status')).toContainText(/[1-9]\d* dropped/, { timeout: 3000 });
  }).toPass();
  await button(page, '24 h').click();
  await page.keyboard.press('t');
  await page.getByRole('tab', { name: 'Events' }).click();
  await expect(page.getByRole('row', { name: 'Dropped' }).first()).toBeVisible();
  await page
    .getByRole('row', { name: /thermal limit.*tile 1/ })
    .getByRole('button')
    .click();
  await expect(page.getByRole('region', { name: 'Details' })).toContainText('Throttled: thermal limit');

  await button(page, 'Stalls').click();
  await page.getByRole('tab', { name: 'EU stalls' }).click();
  await expect(
    page.getByRole('table', { name: 'Stalls by instruction' }).getByRole('cell', { name: /^0x/ }).first(),
  ).toBeVisible();
});
