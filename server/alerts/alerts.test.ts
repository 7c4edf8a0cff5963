import { expect, onTestFinished, test } from 'vitest';
import {
  addRule,
  listAlerts,
  listRules,
  removeRule,
  replaceRule,
  setWebhook,
  testWebhook,
} from '../../shared/api/alerts.ts';
import { listStreams, startStreaming } from '../../shared/api/metrics.ts';
import { getRecording } from '../../shared/api/recordings.ts';
import { getTelemetry } from '../../shared/api/telemetry.ts';
import { getStatistics, getTimeline } from '../../shared/api/timeline.ts';
import { alertLimits } from '../../shared/base/limits.ts';
import { stateDatabase } from '../app/database.ts';
import { rig } from '../counters/testing/rig.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder, testApp } from '../testing/app.ts';
import { serve } from '../testing/serve.ts';
import { alerts } from './alerts.ts';
import { alertStore } from './store.ts';
import { startWebhook } from './testing/listener.ts';
import { WebhookQueue } from './webhook.ts';

async function webhook(statuses?) {
  const hook = await startWebhook(statuses);
  onTestFinished(hook.close);
  return hook;
}

test('a lost device is logged and posted, and rules, alerts and failed posts outlive kill -9', async () => {
  const simulator = testSimulator('max');
  const statuses = Array(100).fill(503);
  const hook = await webhook(statuses);
  const start = async (dataDir) => {
    const server = await serve(['--simulate', 'max'], { env: simulator.env, dataDir });
    onTestFinished(() => server.stop());
    return server;
  };
  const first = await start(temporaryFolder());
  await first.api.call(setWebhook, { url: hook.url });
  await first.api.call(addRule, {
    name: 'Hot',
    device: '1',
    condition: { type: 'threshold', series: 'GPU temperature', operator: '>', value: 200 },
  });
  simulator.wedge({ device: 0 });
  await expect
    .poll(() => hook.posts[0]?.body.alert)
    .toMatchObject({ state: 'firing', provenance: 'simulated', rule: { type: 'device-lost' } });
  await expect.poll(async () => (await first.api.call(listAlerts, {})).alerts).toHaveLength(1);
  expect(first.log()).toContain('device lost');
  await first.stop('SIGKILL');

  statuses.length = 0;
  const refused = hook.posts.length;
  simulator.repair();
  const second = await start(first.dataDir);
  expect((await second.api.call(listRules, {})).rules.map(({ name }) => name)).toEqual(['Device lost', 'Hot']);
  const ended = { id: hook.posts[0].body.alert.id, state: 'resolved', endedUnseen: true };
  await expect.poll(() => hook.posts.at(-1).body.alert).toMatchObject(ended);
  expect(hook.posts.slice(refused).at(-2)?.body.alert).toMatchObject({ id: ended.id, state: 'firing' });
  expect((await second.api.call(listAlerts, {})).alerts).toMatchObject([ended]);
});

test('after kill -9 an alert goes on firing, and its recording holds what came before, on its GPU', async () => {
  const options = { env: testSimulator('max').env, dataDir: temporaryFolder() };
  const hook = await webhook();
  const first = await serve(['--simulate', 'max', '--webhook', hook.url], options);
  onTestFinished(() => first.stop('SIGKILL'));
  const condition = { type: 'threshold', series: 'Memory temperature', operator: '>', value: 0 };
  const save = { beforeSeconds: 60, afterSeconds: 300 };
  const rule = await first.api.call(addRule, { device: '1', tile: 1, condition, save });
  const latest = async ({ api }) => (await api.call(listAlerts, {})).alerts;
  await expect.poll(async () => (await latest(first))[0]?.recording).toBeDefined();
  const [{ id, recording, series, device, startedAt }] = await latest(first);
  // Until a row from after the alert has reached the file.
  const sinceAlertMs = async ({ api }) => {
    const { wallOriginMs, endNs } = await api.call(getTimeline, { source: recording });
    return wallOriginMs + endNs / 1e6 - Date.parse(startedAt);
  };
  await expect.poll(() => sinceAlertMs(first)).toBeGreaterThan(1500);
  await first.stop('SIGKILL');

  const second = await serve(['--simulate', 'max', '--webhook', hook.url], options);
  onTestFinished(() => second.stop());
  expect(await sinceAlertMs(second)).toBeGreaterThan(1500);
  const { state, watched } = await second.api.call(getRecording, { id: recording });
  expect([state, watched[0]]).toEqual(['interrupted', series]);
  expect(watched.filter((each) => !each.startsWith(device))).toEqual([]);

  await second.api.call(replaceRule, { ...rule, name: 'Renamed' });
  await second.api.call(getTelemetry, {});
  expect(await latest(second)).toMatchObject([{ id, state: 'firing' }]);
  await second.api.call(removeRule, rule);
  await expect.poll(() => hook.posts.map(({ body }) => body.alert.state)).toEqual(['firing', 'cancelled']);
  expect(hook.posts[1].body.text).toContain('no longer watched');
});

test('an alert’s recording joins its past and what follows, with no row lost or repeated', async () => {
  const { app, api, stream } = rig('arc');
  app.get(alerts);
  const { rows } = await stream(['ComputeBasic']);
  await rows.grows(300);
  const condition = { type: 'threshold', series: 'GpuTime', operator: '>', value: 0 };
  await api.call(addRule, { condition, save: { beforeSeconds: 0.2, afterSeconds: 1 } });
  app.get(alerts).reload();
  await expect.poll(async () => (await api.call(listAlerts, {})).alerts[0]?.recording).toBeDefined();
  const [{ recording, series }] = (await api.call(listAlerts, {})).alerts;
  await expect.poll(async () => (await api.call(getRecording, { id: recording })).state).toBe('complete');

  const range = { source: recording, series: [series], startNs: 0.1e9, endNs: 0.7e9 };
  const [{ aggregate }] = (await api.call(getStatistics, range)).statistics;
  // GpuTime is each row's own length, so over a range it adds up to the range, give or take a row at each edge.
  expect(Math.abs(aggregate - 0.6e9)).toBeLessThan(1e6);
});

test('an alert that is firing is listed and kept, however many come after it', async () => {
  const { app, api } = testApp();
  const store = app.get(alertStore);
  app.get(stateDatabase).transaction(() => {
    for (let id = 0; id <= alertLimits.alertsKept; id++)
      store.mergeAlert({ id: String(id), rule: {}, state: id === 0 ? 'firing' : 'noticed' });
  })();
  const { alerts } = await api.call(listAlerts, {});
  expect([alerts.length, alerts.at(-1).id]).toEqual([101, '0']);
});

test('a test goes to the URL that it is given, and saves nothing', async () => {
  const { api } = testApp();
  const [saved, typed] = [await webhook(), await webhook([404])];
  await api.call(setWebhook, { url: saved.url });
  await expect(api.call(testWebhook, { url: typed.url })).rejects.toThrow('answered 404');
  await api.call(testWebhook, {});
  expect([saved.posts.length, typed.posts.length]).toEqual([1, 1]);
});

test('the webhook is tried again in order, never follows a redirect, and gets names as text', async () => {
  const hook = await webhook([500, 307]);
  const alert = {
    rule: { name: '<!channel>' },
    deviceName: 'GPU',
    deviceIndex: 0,
    tile: null,
    provenance: 'measured',
    message: 'hot',
  };
  const queue = new WebhookQueue([1, 1]);
  const url = hook.url.replace('//', '//user:p%40ss@');
  await Promise.all([queue.post(url, { ...alert, state: 'firing' }), queue.post(url, { ...alert, state: 'resolved' })]);
  expect(hook.posts.map(({ url, body }) => `${url} ${body.alert.state}`)).toEqual([
    ...Array(3).fill('/hook firing'),
    '/hook resolved',
  ]);
  expect(hook.posts[0]).toMatchObject({
    body: { text: '&lt;!channel&gt;: GPU, device 0: hot' },
    headers: { authorization: `Basic ${btoa('user:p@ss')}` },
  });
  await expect(new WebhookQueue([]).post((await webhook([404])).url, alert)).rejects.toThrow('answered 404');
});

test('watch prints what happens, and refuses a series that no device has', async () => {
  const simulator = testSimulator('max');
  simulator.throttle({ device: 1, tile: 1, reasons: ['power'], durationMs: 600_000 });
  const watch = (...args) => runCli(['watch', '--simulate', 'max', ...args], { env: simulator.env });
  const watched = await watch('--when', 'throttling', '--duration', '2s', '--json');
  expect(watched.json().alerts).toMatchObject([{ state: 'firing', tile: 1, message: 'throttling (power limit)' }]);
  expect(watched.stderr).toMatch(/simulated.*, device 1, tile 1: throttling/);
  expect(await watch('--when', 'GPU temprature > 1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"GPU temperature"'),
  });
});

test('watch streams the counter that a condition names, and leaves a server’s streams as they were', async () => {
  const server = await serve(['--simulate', 'arc'], { env: testSimulator('arc').env });
  onTestFinished(() => server.stop());
  await server.api.call(startStreaming, { device: '0', events: ['MemoryProfile.GpuTime'], periodNs: 50e6 });
  const holders = async () => (await server.api.call(listStreams, {})).streams.map(({ holders }) => holders);
  const before = await holders();
  const watch = (...args) => runCli(['watch', '--duration', '2s', '--json', ...args]);

  const [alone] = await Promise.all([
    watch('--when', 'xve_active > -1', '--simulate', 'arc', '--device', '0'),
    expect(watch('--when', 'GpuTime > 1', '-e', 'GpuCoreClocks', '--server', server.url)).resolves.toMatchObject({
      code: 0,
    }),
  ]);
  expect(alone.json().alerts[0].message).toContain('XVE_ACTIVE at');
  expect(await holders()).toEqual(before);
});

test('a rule on a tile that no device has is refused', async () => {
  const { api } = testApp({ simulate: 'max' });
  const add = (tile) => api.call(addRule, { tile, condition: { type: 'throttling', forMs: 0 } });
  await expect(add(2)).rejects.toThrow('No device has a tile 2');
  expect((await add(1)).tile).toBe(1);
});
