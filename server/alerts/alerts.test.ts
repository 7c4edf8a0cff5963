import { expect, onTestFinished, test } from 'vitest';
import { addRule, listAlerts, listRules, setWebhook } from '../../shared/api/alerts.ts';
import { listStreams, startStreaming } from '../../shared/api/metrics.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder, testApp } from '../testing/app.ts';
import { serve } from '../testing/serve.ts';
import { startWebhook } from './testing/listener.ts';
import { WebhookQueue } from './webhook.ts';

async function webhook(statuses?) {
  const hook = await startWebhook(statuses);
  onTestFinished(hook.close);
  return hook;
}

test('a lost device is logged and posted, and rules and alerts outlive kill -9', async () => {
  const simulator = testSimulator('max');
  const hook = await webhook();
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
    .poll(() => hook.posts.map(({ body }) => body.alert))
    .toMatchObject([{ state: 'firing', provenance: 'simulated', rule: { type: 'device-lost' } }]);
  expect(first.log()).toContain('device lost');
  await first.stop('SIGKILL');

  simulator.repair();
  const second = await start(first.dataDir);
  expect((await second.api.call(listRules, {})).rules.map(({ name }) => name)).toEqual(['Device lost', 'Hot']);
  expect((await second.api.call(listAlerts, {})).alerts).toMatchObject([
    { id: hook.posts[0].body.alert.id, state: 'resolved' },
  ]);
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
