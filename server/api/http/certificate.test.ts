import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../client/client.entry.ts';
import { packageRoot } from '../../system/paths.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { serve } from '../../testing/serve.ts';
import { ownCertificate } from './certificate.ts';

const OFF_LOOPBACK = ['--host', '0.0.0.0'];

const fingerprintOf = (file) =>
  execFileSync('openssl', ['x509', '-noout', '-fingerprint', '-sha256', '-in', file], { encoding: 'utf8' })
    .trim()
    .split('=')[1];

async function started(args, dataDir?) {
  const server = await serve(args, { dataDir });
  onTestFinished(() => server.stop());
  return server;
}

test('off loopback it serves HTTPS, with a certificate that outlives a restart and that clients pin', async () => {
  const dataDir = temporaryFolder();
  await (await started(OFF_LOOPBACK, dataDir)).stop();
  const fingerprint = fingerprintOf(path.join(dataDir, 'certificate.pem'));
  const { origin, token, url } = await started(OFF_LOOPBACK, dataDir);
  expect(origin).toMatch(/^https:/);

  const devices = (server, env = {}, ...more) =>
    runCli(['devices', '--server', server, ...more], { env: { ZESCOPE_TOKEN: token, ...env } });
  const sample = path.join(packageRoot, 'examples/samples/h100-gemm.zescope');
  const [plain, unpinned, short, ...pinned] = await Promise.all([
    devices(origin.replace('https', 'http')),
    devices(origin),
    devices(origin, {}, '--fingerprint', 'AB:CD'),
    devices(origin, {}, '--fingerprint', fingerprint),
    devices(origin, { ZESCOPE_FINGERPRINT: fingerprint.toLowerCase() }),
    devices(url),
    runCli(['recordings', 'add', sample, '--data-dir', dataDir]),
  ]);
  expect([plain.code, plain.stderr]).toEqual([3, expect.stringContaining('may start with https')]);
  expect([unpinned.code, unpinned.stderr]).toEqual([3, expect.stringMatching(/self-signed[^]*--fingerprint/)]);
  expect([short.code, short.stderr]).toEqual([2, expect.stringContaining('64 hex digits')]);
  expect(pinned).toMatchObject(Array(4).fill({ code: 0, stderr: '' }));
  expect((await new Client(origin, token, { fingerprint }).devices()).at(-1).uuid).toBe('cpu');
});

test('a server with another certificate is sent no request', async () => {
  const [pinned, other] = await Promise.all([1, 2].map(() => ownCertificate(temporaryFolder(), [])));
  let requests = 0;
  const mock = https.createServer({ cert: readFileSync(other.cert), key: readFileSync(other.key) }, (_, response) => {
    requests++;
    response.end();
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => mock.close().closeAllConnections());
  const url = `https://127.0.0.1:${mock.address().port}`;
  const client = new Client(url, 'secret', { fingerprint: fingerprintOf(pinned.cert) });
  await expect(client.devices()).rejects.toThrow(`its certificate has the fingerprint ${fingerprintOf(other.cert)}`);
  expect(requests).toBe(0);
});

test.each([[['--plain-http']], [['--trusted-proxy', '127.0.0.1']]])('with %s it serves HTTP', async (args) => {
  const { origin } = await started([...OFF_LOOPBACK, ...args]);
  expect([new URL(origin).protocol, (await fetch(`${origin}/healthz`)).status]).toEqual(['http:', 200]);
});
