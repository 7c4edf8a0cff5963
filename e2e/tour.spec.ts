// The pages and their states, each checked by axe in both themes. Other files check those that take work to reach.
import type { Locator, Page } from '@playwright/test';
import { expectAccessible, expectTabToReachEverything } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, drag, openTab, valueOf } from './page.ts';

const heading = (page: Page, name: string | RegExp) => page.getByRole('heading', { name });
const table = (page: Page, name: string | RegExp) => page.getByRole('table', { name, exact: true });
const follow = (page: Page, name: string | RegExp) => page.getByRole('link', { name }).first().click();
const go = (page: Page, path: string) => page.evaluate((hash) => (location.hash = hash), `#/${path}`);

/** Waits for the sign of a state, and checks that state. */
function inspect(name: string, sign: Locator) {
  return test.step(name, async () => {
    await expect(sign).toBeVisible();
    const main = sign.page().locator('main');
    expect.soft(await main.evaluate((box) => box.scrollWidth - box.clientWidth), 'sideways scrolling').toBe(0);
    await expectAccessible(sign.page());
  });
}

/** The requests that failed, each of which the browser logs as an error. */
function failuresOf(page: Page) {
  const failures: string[] = [];
  page.on('response', (response) => response.status() >= 400 && failures.push(new URL(response.url()).pathname));
  return failures;
}

test('a newcomer finds a simulated GPU plotting, with a real run and an example a click away', async ({
  page,
  startServer,
}) => {
  const failures = failuresOf(page);
  await page.goto((await startServer(['--simulate', 'arc'])).url);
  await expect(valueOf(page, 'XVE_ACTIVE')).toHaveText(/\d/);
  await expect(page.getByRole('region', { name: 'Welcome' })).toContainText('This GPU is simulated');
  await drag(page, 0.5, 0.9);
  await inspect('live', table(page, 'Statistics'));
  await button(page, 'Keys and gestures').click();
  await inspect('help', page.getByRole('dialog'));
  await page.keyboard.press('Escape');

  await follow(page, 'See a real H100 run');
  await expect(page.getByText('on NVIDIA H100')).toBeVisible();
  await expect(page.getByText('global float*', { exact: true }).first()).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Kernel source' })).toBeVisible();
  await inspect('threads', page.getByRole('img', { name: 'Histogram' }));
  await expectTabToReachEverything(page);
  for (const [chart, name] of Object.entries({ durations: 'Durations', 'the NDRange': 'Work-groups' })) {
    await openTab(page, 'Distribution');
    await button(page, `Table of ${chart}`).click();
    await expect(table(page, name)).toBeVisible();
  }
  await openTab(page, 'Outputs');
  await inspect('outputs', table(page, 'Buffers'));
  await openTab(page, 'Details');
  await page.getByRole('button', { name: /^Launch times, plain/ }).click();
  await expect(page.getByRole('dialog').locator('tbody tr')).toHaveCount(21);
  await inspect('launch times', page.getByRole('dialog'));
  await page.keyboard.press('Escape');

  await follow(page, 'Live');
  await button(page, 'Run an example kernel').click();
  await expect(page.getByText('0 invalid')).toBeVisible();
  await expect(page.getByText('on NVIDIA H100')).toHaveCount(0);
  for (const name of ['Counters', 'Measure']) {
    await button(page, name).click();
    await expect(page.getByRole('dialog')).toContainText('Choose a GPU in the list of devices.');
    await page.keyboard.press('Escape');
  }

  await follow(page, 'Live');
  await button(page, 'Dismiss the welcome').click();
  await page.reload();
  await expect(valueOf(page, 'XVE_ACTIVE')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Welcome' })).toHaveCount(0);
  expect(failures).toEqual([]);
});

test('the pages of devices and of the team', async ({ page, startServer }) => {
  const failures = failuresOf(page);
  await page.goto(`${(await startServer(['--simulate', 'max', '--allow-frequency-control'])).url}#/devices`);
  await inspect('overview', table(page, 'Cards and tiles'));
  await follow(page, /tile 0$/);
  await openTab(page, 'Sensors');
  await inspect('sensors', page.getByRole('region', { name: 'Power' }));
  await openTab(page, 'Frequency');
  await inspect('frequency', button(page, 'Set range'));
  await go(page, 'devices/alerts');
  await inspect('alerts', page.getByLabel('Webhook URL'));
  await button(page, 'Add a rule').click();
  await inspect('a new rule', page.getByRole('dialog'));
  await page.keyboard.press('Escape');
  await follow(page, 'Doctor');
  await inspect('doctor', table(page, 'This machine'));
  await follow(page, 'Team');
  await inspect('team', table(page, 'Audit log'));
  expect(failures).toEqual([]);
});

test('denied, without a GPU, empty, mistaken and disconnected', async ({ page, startServer }, testInfo) => {
  const options = { dataDir: testInfo.outputPath('data') };
  const server = await startServer([], options);
  await page.goto(server.origin);
  await inspect('denied', heading(page, 'needs its token'));

  const failures = failuresOf(page);
  await page.goto(server.url);
  await expect(valueOf(page, 'Card power')).toHaveText(/\d W/);
  await page.getByText('Why no GPU was found').click();
  await inspect('no GPU', heading(page, /No GPU to watch.*H100/));
  await page.getByRole('searchbox', { name: 'Filter the tracks' }).fill('power');
  await expectTabToReachEverything(page);
  await follow(page, 'Devices');
  await inspect('no telemetry', heading(page, 'No GPU has telemetry'));
  await go(page, 'recordings/nothing');
  await inspect('no such recording', heading(page, 'cannot be opened'));
  expect(new Set(failures)).toEqual(new Set(['/api/v1/recordings/nothing']));

  await server.stop();
  await expect(page.getByRole('alert')).toContainText('not answering');
  await follow(page, 'Kernels');
  await inspect('disconnected, and loading', page.getByText('Waiting for the server'));
  await startServer(['--port', new URL(server.origin).port], options);
  await inspect('no kernel yet', page.getByRole('button', { name: 'Stencil' }));
});
