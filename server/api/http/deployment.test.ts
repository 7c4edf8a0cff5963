import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { revokeCredential } from '../../../shared/api/team.ts';
import { signInLimits } from '../../../shared/base/limits.ts';
import { addMember } from '../../team/testing/members.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { serve } from '../../testing/serve.ts';

async function started(...args: Parameters<typeof serve>) {
  const server = await serve(...args);
  onTestFinished(() => server.stop());
  return server;
}

async function ask(url, options = {}) {
  const [response] = await once((url.startsWith('https') ? https : http).get(url, options), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  return { status: response.statusCode, headers: response.headers, json: () => JSON.parse(text) };
}

test('behind a proxy: a path prefix, and a user header that is believed only from the proxy’s address', async () => {
  const server = await started([
    '--public-url',
    'https://lab.example/gpu',
    '--trusted-proxy',
    '127.0.0.2/32',
    '--proxy-user-header',
    'X-User',
  ]);
  expect(server.url).toMatch(/^https:\/\/lab\.example\/gpu\/\?token=/);
  const local = `http://127.0.0.1:${/"port":(\d+)/.exec(server.log())[1]}`;
  const proxied = (route, headers = {}, localAddress = '127.0.0.2') =>
    ask(local + route, { localAddress, headers: { Host: 'lab.example', ...headers } });

  for (const route of ['/gpu/api/v1/session', '/api/v1/session']) {
    const { json } = await proxied(route, { 'X-User': 'member@lab.example', Origin: 'https://lab.example' });
    expect(json().user).toEqual({ name: 'member@lab.example', role: 'viewer' });
  }
  expect((await proxied('/api/v1/session', { 'X-User': 'member@lab.example' }, '127.0.0.1')).status).toBe(401);
  expect((await proxied('/api/v1/session', { 'X-User': 'owner' })).status).toBe(400);
  expect((await proxied('/gpu')).headers.location).toBe('/gpu/');
  const signOut = { method: 'POST', localAddress: '127.0.0.2', headers: { Host: 'lab.example' } };
  expect((await ask(`${local}/gpu/sign-out`, signOut)).headers['set-cookie'][0]).toMatch(/Path=\/gpu\/;.*Secure/);

  const attempt = (client, token) =>
    proxied('/api/v1/session', { 'X-Forwarded-For': `forged, ${client}`, Authorization: `Bearer ${token}` });
  for (let tries = 0; tries < 3 * signInLimits.failures; tries++)
    expect((await attempt('192.0.2.1', 'one stale cookie')).status).toBe(401);
  for (let tries = 0; tries < signInLimits.failures; tries++) await attempt('192.0.2.2', `guess ${tries}`);
  expect((await attempt('192.0.2.2', server.token)).status).toBe(429);
  expect((await attempt('192.0.2.1', server.token)).status).toBe(200);
});

test('revoking a token ends its socket and not the server, though the proxy’s name for it is unusable', async () => {
  const server = await started(['--trusted-proxy', '127.0.0.1', '--proxy-user-header', 'X-User']);
  const { headers, tokenId } = await addMember(server, 'member', 'viewer');
  const socket = new WebSocket(`${server.origin}/api/v1/socket`, { headers: { ...headers, 'X-User': 'A Member' } });
  await once(socket, 'open');
  await Promise.all([once(socket, 'close'), server.api.call(revokeCredential, { id: tokenId })]);
  expect((await ask(`${server.origin}/healthz`)).status).toBe(200);
});

test('TLS from a config file, whose paths are its own folder’s and which the environment outranks', async () => {
  const folder = temporaryFolder();
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
  execFileSync('openssl', ['req', '-x509', '-config', '/dev/null', ...key, ...subject, '-out', 'cert.pem'], {
    cwd: folder,
    stdio: 'ignore',
  });
  const file = path.join(folder, 'zescope.yaml');
  writeFileSync(
    file,
    '\uFEFFtls-cert: cert.pem\r\ntls-key: key.pem\r\nsimulate: max\r\nallow-host: [one.example, two.example]\r\n',
  );
  const server = await started(['--config', file], { env: { ZESCOPE_SIMULATE: 'arc' } });

  const options = {
    ca: readFileSync(path.join(folder, 'cert.pem')),
    servername: '',
    headers: { Authorization: `Bearer ${server.token}`, Host: 'two.example' },
  };
  expect((await ask(`${server.origin}/api/v1/devices`, options)).json().devices[0]).toMatchObject({
    simulated: true,
    tiles: 1,
  });
});

test.each([
  ['prot: 80', /unknown setting "prot"[^]*"port"/],
  ['port: high', /"port" in .* cannot be "high"/],
  ['proxy-user-header: X-User', /needs --trusted-proxy/],
  ['trusted-proxy: everyone', /not "everyone"/],
])('the setting "%s" is refused with its cause', async (line, cause) => {
  const file = path.join(temporaryFolder(), 'zescope.yaml');
  writeFileSync(file, line);
  expect(await runCli(['serve', '--config', file])).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
});
