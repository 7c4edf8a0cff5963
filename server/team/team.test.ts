import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { setWebhook } from '../../shared/api/alerts.ts';
import { startRecording } from '../../shared/api/recordings.ts';
import { roles } from '../../shared/protocol/endpoint.ts';
import * as team from '../../shared/api/team.ts';
import { routes } from '../api/routes.ts';
import { runCli } from '../testing/app.ts';
import { serve, type TestServer } from '../testing/serve.ts';
import { addMember } from './testing/members.ts';

let server: TestServer;
beforeAll(async () => void (server = await serve()));
afterAll(() => server.stop());

async function connect({ headers }) {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/api/v1/socket`, { headers });
  const received = [];
  socket.on('message', (data, binary) => {
    if (binary) socket.send('{"type": "ack"}');
    else received.push(JSON.parse(data));
  });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.send('{"type": "hello", "version": 1, "topics": ["presence"]}');
  return { socket, received, closed: once(socket, 'close') };
}

const key = { 'Zescope-Cookie-Key': 'k'.repeat(32) };
const signIn = (secret) =>
  fetch(`${server.origin}/sign-in`, {
    method: 'POST',
    headers: { ...key, 'Content-Type': 'application/json' },
    body: JSON.stringify({ secret }),
  });

test('every route refuses the roles below its own and no other', async () => {
  for (const role of roles) {
    const { headers } = await addMember(server, `walk-${role}`, role);
    for (const { endpoint } of routes) {
      const { method } = endpoint;
      // Input that no route takes, so that the walk changes nothing.
      const url = `${server.origin}/api/v1${endpoint.path.replace(/:\w+/g, '%20')}`;
      const response = await fetch(url, {
        method,
        headers,
        body: method === 'GET' || method === 'DELETE' ? undefined : '[]',
      });
      await response.arrayBuffer();
      expect(response.status === 403, `${role}: ${method} ${endpoint.path}`).toBe(
        roles.indexOf(role) < roles.indexOf(endpoint.role),
      );
    }
  }
});

test('what changes the machine, its users or its webhook is an admin’s, and a viewer runs no code', () => {
  const rolesOf = (pattern) =>
    new Set(
      routes
        .filter(({ endpoint: { method, path } }) => pattern.test(`${method} ${path}`))
        .map(({ endpoint }) => endpoint.role),
    );
  expect(rolesOf(/^(?!GET).*frequency|webhook|audit|^(?!GET)\w+ \/users(\/:name)?$|invitations/)).toEqual(
    new Set(['admin']),
  );
  expect(rolesOf(/^POST \/(kernels|comparisons|self-checks)/)).toEqual(new Set(['runner']));
});

test('an invitation signs in one browser, and no secret is stored', async () => {
  const { link, secret } = (
    await runCli(['users', 'add', 'invited', '--role', 'runner', '--data-dir', server.dataDir, '--json'])
  ).json();
  expect(link).toBe(`${server.origin}/#/join/${secret}`);
  expect(
    (await fetch(`${server.origin}/api/v1/session`, { headers: { Authorization: `Bearer ${secret}` } })).status,
  ).toBe(401);

  const Cookie = (await signIn(secret)).headers.get('set-cookie').split(';')[0];
  const session = () => fetch(`${server.origin}/api/v1/session`, { headers: { Cookie, ...key } });
  expect(await (await session()).json()).toMatchObject({ user: { name: 'invited', role: 'runner' }, shared: true });
  expect((await signIn(secret)).status).toBe(401);

  const stored = readdirSync(server.dataDir)
    .filter((name) => name.startsWith('state.'))
    .map((name) => readFileSync(path.join(server.dataDir, name), 'latin1'));
  expect(stored.join()).toContain('invited');
  for (const text of [secret, Cookie.split('=')[1]]) expect(stored.join() + server.log()).not.toContain(text);

  await fetch(`${server.origin}/sign-out`, { method: 'POST', headers: { Cookie, ...key } });
  expect((await session()).status).toBe(401);
});

test('everyone sees who is there, and revoking ends a socket, from the API or from a command', async () => {
  const members = await Promise.all(['first', 'second', 'third'].map((name) => addMember(server, name, 'viewer')));
  const [first, second, third] = await Promise.all(members.map(connect));
  const present = () =>
    third.received
      .findLast(({ name }) => name === 'presence')
      ?.value.map(({ name }) => name)
      .sort();
  await expect.poll(present).toEqual(['first', 'second', 'third']);

  await expect(members[2].api.call(team.revokeCredential, { id: members[0].tokenId })).rejects.toMatchObject({
    kind: 'denied',
  });
  await expect(members[2].api.call(team.createToken, { name: 'first' })).rejects.toMatchObject({ kind: 'denied' });
  await members[0].api.call(team.revokeCredential, { id: members[0].tokenId });
  await runCli(['users', 'remove', 'second', '--data-dir', server.dataDir]);
  await Promise.all([first.closed, second.closed]);
  await expect.poll(present).toEqual(['third']);
});

test('the audit log has who changed what, refusals included, and not the webhook’s secret', async () => {
  const curious = await addMember(server, 'curious', 'runner');
  await curious.api.call(setWebhook, { url: null }).catch(() => {});
  await server.api.call(setWebhook, { url: `${server.origin}/secret-path` });
  const { entries } = await server.api.call(team.readAudit, { limit: 2 });
  await server.api.call(setWebhook, { url: null });
  expect(entries).toMatchObject([
    {
      user: 'owner',
      address: '127.0.0.1',
      action: 'PUT /alerts/webhook',
      outcome: 'ok',
      detail: `{"url":"${server.origin}/…"}`,
    },
    { user: 'curious', outcome: expect.stringContaining('needs the admin role') },
  ]);
});

test('neither log has the arguments of a recorded program', async () => {
  await server.api.call(startRecording, { command: ['./train', 'hunter2'], device: 'none' }).catch(() => {});
  const { entries } = await server.api.call(team.readAudit, { limit: 1 });
  expect(JSON.parse(entries[0].detail).command).toEqual(['./train']);
  await expect.poll(server.log).toContain('./train');
  expect(server.log()).not.toContain('hunter2');
});

test('the command lists a server’s leases, and says so when there is no server or no such lease', async () => {
  const [listed, alone, unknown] = await Promise.all(
    [['--server', server.url, '--json'], [], ['end', 'f00', '--server', server.url]].map((args) =>
      runCli(['leases', ...args]),
    ),
  );
  expect(listed.json()).toEqual({ leases: [] });
  expect([alone.code, alone.stderr]).toEqual([2, expect.stringContaining('--server URL')]);
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining('no lease "f00"')]);
});

test('names are unique whatever their case, and the owner’s is taken', async () => {
  await server.api.call(team.addUser, { name: 'Zoë', role: 'viewer' });
  for (const name of ['zoë', 'ZOË', 'Owner', '<b>']) {
    await expect(server.api.call(team.addUser, { name, role: 'admin' })).rejects.toMatchObject({ kind: 'input' });
  }
});
