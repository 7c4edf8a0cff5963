import type { Page } from '@playwright/test';
import { addMember } from '../server/team/testing/members.ts';
import { invitationLink, inviteUser, removeUser } from '../shared/api/team.ts';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { laptopNetwork } from './laptop.ts';
import { button, dropFile, openTab, valueOf } from './page.ts';
import config from './playwright.config.ts';

// Over plain HTTP on a name other than localhost, a page lacks what browsers keep for secure contexts.
const HOST = 'gpu-lab.test';
const launchOptions = config.use!.launchOptions!;
const args = [...launchOptions.args!, '--no-proxy-server', `--host-resolver-rules=MAP ${HOST} 127.0.0.1`];
test.use({ launchOptions: { ...launchOptions, args } });

const status = (page: Page) => page.getByTestId('stream-status');
const showOnly = (page: Page, track: string) => page.getByRole('searchbox', { name: 'Filter the tracks' }).fill(track);
const main = (page: Page) => page.getByRole('main');

async function groupRow(page: Page, name: string) {
  await page.getByRole('searchbox', { name: 'Search counters' }).fill(name);
  await page.getByRole('tab', { name: 'Groups' }).click();
  return page.getByRole('listitem', { name, exact: true });
}

const switchTo = async (page: Page, group: string) =>
  (await groupRow(page, group)).getByRole('button', { name: 'Switch to it' }).click();

test('two colleagues share one GPU', async ({ page: owner, browser, pageErrors, simulate, startServer }) => {
  const driver = simulate('arc');
  const streaming = () => driver.read().totals.flatMap(({ open, group }) => (open ? group : []));
  driver.holdTemperature(55);
  const server = await startServer(['--allow-host', HOST, '--disconnect-grace', '500ms'], { env: driver.env });
  const { port } = new URL(server.origin);
  const network = await laptopNetwork(Number(port));
  const ada = await (await browser.newContext()).newPage();
  ada.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));

  await test.step('one joins by invitation', async () => {
    await owner.goto(`http://${HOST}:${port}/?token=${server.token}#/team`);
    expect(await owner.evaluate(() => isSecureContext)).toBe(false);
    await owner.getByRole('textbox', { name: 'Name' }).fill('ada');
    await owner.getByRole('combobox', { name: 'Role' }).selectOption('runner');
    await button(owner, 'Invite').click();
    const link = await owner.getByLabel('Secret').inputValue();
    await button(owner, 'Close').click();
    await ada.goto(link.replace(`${HOST}:${port}`, `${HOST}:${network.port}`));
    await expect(main(ada)).toContainText('You are invited as ada (runner)');
    await button(ada, 'Join').click();
    await expect(ada.getByRole('link', { name: 'ada, with owner' })).toBeVisible();
    await expect(owner.getByRole('region', { name: 'Here now' })).toContainText('ada · runner');
    await expect(owner.getByRole('table', { name: 'Credentials' })).toContainText('session');
    await expect(owner.getByRole('table', { name: 'Credentials' })).not.toContainText('invitation');
  });

  await test.step('both watch ComputeBasic from one streamer, each at their own zoom', async () => {
    await showOnly(ada, 'XVE_ACTIVE');
    await button(ada, '10 min').click();
    await (await groupRow(ada, 'ComputeBasic')).getByRole('checkbox').check();
    await owner.getByRole('link', { name: 'Live' }).click();
    await showOnly(owner, 'XVE_ACTIVE');
    await button(owner, 'Share counters').click();
    for (const page of [owner, ada]) {
      await expect(status(page)).toContainText('held by ada, owner');
      await expect(valueOf(page, 'XVE_ACTIVE')).toHaveText(/\d/);
    }
    await expect(owner.getByTestId('in-view')).toHaveText('10 s');
    await expect(ada.getByTestId('in-view')).toHaveText('10 min');
    expect([streaming(), driver.read().calls.zetMetricStreamerOpen]).toEqual([['ComputeBasic'], 1]);
  });

  await test.step('one wants a conflicting group, sees who holds the counters, and queues', async () => {
    await switchTo(owner, 'MemoryProfile');
    await expect(owner.getByRole('alert')).toContainText('held by ada for the live view (ComputeBasic)');
    await button(owner, 'Watch theirs').click();
    await expect((await groupRow(owner, 'ComputeBasic')).getByRole('checkbox')).toBeChecked();

    await switchTo(owner, 'MemoryProfile');
    await button(owner, 'Queue').click();
    await expect(status(ada)).toContainText('1 waiting');
    await button(owner, 'Leave the queue').click();
    await expect(status(ada)).not.toContainText('waiting');

    await switchTo(owner, 'MemoryProfile');
    await button(owner, 'Queue').click();
    await expect(main(owner)).toContainText('number 1 in the queue for the live view (MemoryProfile)');
    expect(streaming()).toEqual(['ComputeBasic']);
  });

  await test.step('a laptop sleeps: its lease ends, and its view fills in on return', async () => {
    for (const page of [owner, ada]) await showOnly(page, 'GPU temperature');
    await expect(valueOf(ada, 'GPU temperature')).toHaveText('55 °C');
    network.sleep();
    await expect(status(owner)).toContainText('held by owner');
    expect(streaming()).toEqual(['MemoryProfile']);
    for (const celsius of [88, 55]) {
      driver.holdTemperature(celsius);
      await expect(valueOf(owner, 'GPU temperature')).toHaveText(`${celsius} °C`);
    }
    network.wake();
    await expect(ada.getByRole('alert')).toContainText('held by owner for the live view (MemoryProfile)');
    await button(ada, 'Table').click();
    await ada.getByRole('tab', { name: 'Values' }).click();
    await button(ada, 'Greatest').click();
    await expect(ada.getByRole('table', { name: 'Values' })).toContainText('88 °C');
    await button(ada, 'Queue').click();
  });

  await test.step('an admin ends one place in the queue', async () => {
    await status(owner).click();
    await owner
      .getByRole('row', { name: /ada number 1/ })
      .getByRole('button', { name: 'End' })
      .click();
    await expect(main(ada)).toContainText('Your place in the queue was ended by owner.');
  });

  await test.step('the counters are released for an outside profiler, and telemetry goes on', async () => {
    await button(owner, 'Release for everyone').click();
    await expect.poll(streaming).toEqual([]);
    await owner.goto(`http://${HOST}:${port}/`);
    await expect(main(owner)).toContainText('released by owner for an outside profiler');
    driver.holdTemperature(64);
    for (const page of [owner, ada]) await expect(valueOf(page, 'GPU temperature')).toHaveText('64 °C');
    expect(streaming()).toEqual([]);

    await button(ada, 'Start counters').click();
    await expect(status(owner)).toContainText('held by ada');
    await expect(main(owner)).not.toContainText('outside profiler');
  });

  await test.step('a page whose user is removed shows nobody’s name', async () => {
    await server.api.call(removeUser, { name: 'ada' });
    await expect(ada.getByRole('banner')).toContainText('Signed out');
    await expect(ada.getByRole('banner')).not.toContainText(/ada|owner/);
  });
  await ada.context().close();
});

test('a request that is lost leaves the invitation and the role as they were', async ({ page, startServer }) => {
  const server = await startServer();
  await addMember(server, 'ada', 'admin');
  await addMember(server, 'vic', 'viewer');
  const { secret } = await server.api.call(inviteUser, { name: 'ada' });
  const loseChanges = () =>
    page.route('**/*', (route) => (route.request().method() === 'GET' ? route.continue() : route.abort()));
  await page.goto(invitationLink(`${server.origin}/`, secret));
  await expect(button(page, 'Join')).toBeVisible();
  await loseChanges();
  await button(page, 'Join').click();
  await expect(main(page).getByRole('alert')).not.toContainText('another invitation');
  await page.unrouteAll();
  await button(page, 'Join').click();

  await page.getByRole('link', { name: 'ada', exact: true }).click();
  await loseChanges();
  await page.getByLabel('Role of vic').selectOption('admin');
  await expect(page.getByLabel('Role of vic')).toHaveValue('viewer');
});

test('a viewer watches, and no page makes a request that is refused', async ({ page, startServer }) => {
  const server = await startServer(['--simulate', 'arc', '--allow-frequency-control']);
  const refused: string[] = [];
  page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
  await page.goto((await addMember(server, 'vic', 'viewer')).url);
  await expect(valueOf(page, 'XVE_ACTIVE')).toHaveText(/\d/);
  await expect(button(page, /^(Start|Stop|Share) counters|Record$/)).toHaveCount(0);

  await dropFile(page, 'power.csv', 'Timestamp, DeviceId');
  await expect(page.getByRole('region', { name: 'Notifications' })).toContainText('you cannot add recordings');
  await page.getByRole('link', { name: 'See a real H100 run' }).click();
  await expect(page.getByLabel('Local size', { exact: true })).toHaveValue('16,16');
  await expect(button(page, 'Run')).toBeDisabled();
  for (const tool of ['Sweep', 'Instruction mix', 'Assembly', 'Generated source']) {
    await openTab(page, tool);
    await expect(page.getByRole('tabpanel', { name: tool })).toContainText('Ask an admin for the runner role');
  }

  const pages = { recordings: 'you cannot add or change recordings', 'devices/alerts': 'An admin can change them' };
  for (const [path, text] of Object.entries({ ...pages, team: 'You are vic (viewer)' })) {
    await page.goto(`${server.origin}/#/${path}`);
    await expect(main(page)).toContainText(text);
  }
  await expect(page.getByRole('table', { name: 'Leases' })).toContainText('the overview (ComputeBasic)');
  await expectAccessible(page);
  expect(refused).toEqual([]);
});
