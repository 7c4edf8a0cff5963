import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { addRule } from '../../../shared/api/alerts.ts';
import { alertStore } from '../../alerts/store.ts';
import { packageRoot } from '../../system/paths.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { serve } from '../../testing/serve.ts';
import { alertSamples } from './scrape.ts';

const TOKEN = 'fleet-token';

async function simulatedServer(model) {
  const simulator = testSimulator(model, { noiseless: true });
  const server = await serve(['--simulate', model, '--host', '0.0.0.0'], {
    env: { ...simulator.env, ZESCOPE_TOKEN: TOKEN },
  });
  onTestFinished(() => server.stop());
  return { simulator, server };
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** Runs Prometheus on the shipped files, with only the targets and the pace changed. */
async function startPrometheus(servers) {
  const folder = temporaryFolder();
  cpSync(path.join(packageRoot, 'deploy/prometheus'), folder, { recursive: true });
  writeFileSync(path.join(folder, 'zescope-token'), TOKEN);
  const certificates = servers.map(({ dataDir }) => readFileSync(path.join(dataDir, 'certificate.pem'), 'utf8'));
  writeFileSync(path.join(folder, 'zescope-certificate.pem'), certificates.join(''));
  const file = path.join(folder, 'prometheus.yml');
  expect(spawnSync('promtool', ['check', 'config', file], { encoding: 'utf8' })).toMatchObject({ status: 0 });

  const config = parse(readFileSync(file, 'utf8'));
  config.global = { scrape_interval: '1s', evaluation_interval: '1s' };
  config.scrape_configs[0].static_configs[0].targets = servers.map(({ origin }) => new URL(origin).host);
  writeFileSync(file, stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${file}`, `--storage.tsdb.path=${folder}/data`, `--web.listen-address=${address}`];
  const prometheus = spawn('prometheus', flags, { stdio: 'ignore' });
  const exited = once(prometheus, 'exit');
  onTestFinished(() => (prometheus.kill('SIGKILL'), exited));
  return async (route, parameters = {}) =>
    (await (await fetch(`http://${address}/api/v1/${route}?${new URLSearchParams(parameters)}`)).json()).data;
}

test('Prometheus scrapes two servers, and every query of the dashboard and every rule works', async () => {
  const [max, arc] = await Promise.all([simulatedServer('max'), simulatedServer('arc')]);
  max.simulator.throttle({ device: 1, tile: 0, reasons: ['thermal'], durationMs: 600_000 });
  await max.server.api.call(addRule, { name: 'a "quoted" \\ name\nin two lines', condition: { type: 'throttling' } });

  const metrics = new URL('/metrics', max.server.origin);
  await expect(max.server.api.fetch(metrics, { headers: { Authorization: '' } })).rejects.toThrow('needs a token');
  const text = await (await max.server.api.fetch(metrics)).text();
  expect(spawnSync('promtool', ['check', 'metrics'], { input: text, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });

  const ask = await startPrometheus([max.server, arc.server]);
  const query = async (expression) => (await ask('query', { query: expression })).result;
  const valueOf = async (expression) => Number((await query(expression))[0]?.value[1]);
  await expect.poll(() => valueOf('sum(zescope_device_up)')).toBe(3);

  const { panels } = JSON.parse(
    readFileSync(path.join(packageRoot, 'deploy/prometheus/grafana-dashboard.json'), 'utf8'),
  );
  for (const { expr } of panels.flatMap(({ targets }) => targets)) {
    const filled = expr.replaceAll('$instance', '.+').replace(/\$__\w+/g, '5m');
    await expect.poll(async () => (await query(filled)).length, { message: expr }).toBeGreaterThan(0);
  }
  const rules = async () => (await ask('rules')).groups[0].rules;
  await expect.poll(async () => (await rules()).every(({ health }) => health === 'ok')).toBe(true);
  await expect
    .poll(async () => (await rules()).flatMap(({ alerts }) => alerts.map(({ labels }) => labels)))
    .toMatchObject([{ alertname: 'GpuThrottled', reason: 'thermal limit', com_intel_subdevice_id: '0' }]);

  expect(await query('{__name__=~"hw_.+", simulated!="true"}')).toEqual([]);
  expect(await valueOf('count(hw_power_watts)')).toBe(3);
  const driverWatts = () =>
    [max, arc]
      .flatMap(({ simulator }) => simulator.read().sensors)
      .filter(({ name, tile }) => name === 'power' && tile === null);
  const ratio = async () =>
    (await valueOf('sum(hw_power_watts)')) / driverWatts().reduce((sum, { last }) => sum + last, 0);
  await expect.poll(ratio).toBeCloseTo(1, 1);
  await expect
    .poll(() => query('zescope_alerts_firing == 1'))
    .toMatchObject([{ metric: { rule: 'a "quoted" \\ name\nin two lines' } }]);
});

test('an alert is counted while it fires, however many have come since', () => {
  const store = testApp().app.get(alertStore);
  const rule = { id: 'device-lost' };
  store.mergeAlert({ id: 'old', rule, state: 'firing' });
  for (let id = 0; id < 101; id++) store.mergeAlert({ id: String(id), rule, state: 'resolved' });
  expect(alertSamples(store)).toMatchObject([{ labels: { rule_id: 'device-lost' }, value: 1 }]);
});
