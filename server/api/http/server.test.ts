import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { routes } from '../routes.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { serve, type TestServer } from '../../testing/serve.ts';

let server: TestServer;
beforeAll(async () => void (server = await serve([], { env: { ZESCOPE_TOKEN: 'owner secret' } })));
afterAll(() => server.stop());

const bearer = { Authorization: 'Bearer owner secret' };

// Not fetch, which will not send a Host of our choosing.
async function ask(path, headers = {}, { method = 'GET', body = '' } = {}) {
  const [response] = await once(request(server.origin + path, { method, headers }).end(body), 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    text: Buffer.concat(await response.toArray()).toString(),
  };
}

function connect(headers = bearer) {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/api/v1/socket`, { headers });
  const received = [];
  socket.on('message', (data, binary) => binary || received.push(JSON.parse(data)));
  onTestFinished(() => socket.terminate());
  return { socket, received, opened: once(socket, 'open'), say: (message) => socket.send(JSON.stringify(message)) };
}

describe('access', () => {
  test('it listens on loopback, and only /healthz and the page’s files are open', async () => {
    expect(new URL(server.url).hostname).toBe('127.0.0.1');
    expect((await ask('/healthz')).status).toBe(200);
    for (const { endpoint } of routes) {
      const path = `/api/v1${endpoint.path.replace(/:\w+/g, 'x')}`;
      expect((await ask(path, { Authorization: 'Bearer wrong' }, { method: endpoint.method })).status, path).toBe(401);
    }
    await expect(connect({}).opened).rejects.toThrow('401');
  });

  const key = { 'Zescope-Cookie-Key': 'k'.repeat(32) };
  const signIn = (secret, headers = key) =>
    ask(
      '/sign-in',
      { ...headers, 'Content-Type': 'application/json' },
      { method: 'POST', body: JSON.stringify({ secret }) },
    );

  test('the cookie, which every port of the host receives, opens nothing without the page’s key', async () => {
    const [cookie] = (await signIn('owner secret')).headers['set-cookie'];
    expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
    expect(cookie).not.toContain('owner');
    const Cookie = cookie.split(';')[0];
    expect((await ask('/api/v1/devices', { Cookie, ...key })).status).toBe(200);
    expect((await ask(`/api/v1/devices?zescope-cookie-key=${'k'.repeat(32)}`, { Cookie })).status).toBe(200);

    const otherKey = { 'Zescope-Cookie-Key': 'o'.repeat(32) };
    const asToken = { Authorization: `Bearer ${Cookie.split('=')[1]}` };
    for (const headers of [
      { Cookie },
      key,
      { Cookie, ...otherKey },
      asToken,
      { Cookie: Cookie.slice(0, -4), ...key },
    ]) {
      expect((await ask('/api/v1/devices', headers)).status).toBe(401);
      await expect(connect(headers).opened).rejects.toThrow('401');
    }
    for (const refused of [signIn('wrong'), signIn('owner secret', {}), ask(`/${new URL(server.url).search}`)])
      expect((await refused).headers['set-cookie']).toBeUndefined();
  });

  test('a browser that release 0.1.0 signed in stays so, and its cookie is encrypted', async () => {
    const Cookie = `zescope-${new URL(server.origin).port}=owner%20secret`;
    const { status, headers } = await ask('/api/v1/devices', { Cookie, ...key });
    expect(status).toBe(200);
    expect(headers['set-cookie'][0]).not.toContain('owner');
    expect((await ask('/api/v1/devices', { Cookie: headers['set-cookie'][0].split(';')[0], ...key })).status).toBe(200);
  });

  test.each([
    { Host: 'rebound.example' },
    { Origin: 'http://other.example' },
    { Origin: 'http://127.0.0.1:1' },
    { Origin: 'null' },
  ])('%o is refused even with the token', async (header) => {
    expect((await ask('/api/v1/devices', { ...bearer, ...header })).status).toBe(403);
    await expect(connect({ ...bearer, ...header }).opened).rejects.toThrow('403');
  });

  test('a made-up token outlives a restart', async () => {
    const dataDir = temporaryFolder();
    const first = await serve([], { dataDir });
    await first.stop();
    const second = await serve([], { dataDir });
    await second.stop();
    expect(first.token).toHaveLength(32);
    expect(second.token).toBe(first.token);
  });
});

describe('bad input', () => {
  test.each([
    ['{', 400, /not JSON/],
    ['{"serie": []}', 400, /no field "serie"/],
    ['[]', 400, /must be a JSON object/],
    ['{"series": [], "startNs": "soon", "endNs": 1}', 400, /startNs: must be a number/],
    ['{"series": ["none"], "startNs": 0, "endNs": 1}', 404, /no series "none"/],
    [`"${'x'.repeat(5 * 2 ** 20)}"`, 413, /limited to 4 MiB/],
  ])('body %# is answered with its cause', async (body, status, message) => {
    const answer = await ask('/api/v1/timelines/live/statistics', bearer, { method: 'POST', body });
    expect(answer.status).toBe(status);
    expect(JSON.parse(answer.text).error.message).toMatch(message);
  });

  test('a misspelt query is refused, and a body’s text arrives unchanged', async () => {
    expect(JSON.parse((await ask('/api/v1/alerts?limt=1', bearer)).text).error.message).toContain('no field "limt"');
    const text = '\uFEFF{"name": "Zoë",\r\n"role": "viewer"}';
    const post = async (body: Buffer) =>
      JSON.parse((await ask('/api/v1/users', bearer, { method: 'POST', body })).text);
    expect((await post(Buffer.from(text))).name).toBe('Zoë');
    expect((await post(Buffer.from('{"a\u00A0b": 1}'))).error.message).toContain('"a\u00A0b"');
    expect((await post(Buffer.from(text, 'utf16le'))).error.message).toContain('UTF-8');
  });

  test('a port in use is an environment failure, and a bad option is bad input', async () => {
    expect(await runCli(['serve', '--port', new URL(server.url).port])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('EADDRINUSE'),
    });
    expect(await runCli(['serve', '--port', 'eighty'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/whole number/),
    });
  });

  test('the CLI reaches a server by its printed URL, and says when the token is wrong', async () => {
    expect((await runCli(['devices', '--json', '--server', server.url])).json().devices.at(-1).uuid).toBe('cpu');
    const refused = await runCli(['devices', '--json', '--server', server.origin]);
    expect([refused.code, refused.json().error.kind]).toEqual([3, 'unauthenticated']);
  });
});

test('a long answer in JSON is whole', async () => {
  const { headers, text } = await ask('/api/v1/recordings/sample-h100-gemm/threads', bearer);
  expect(headers).toMatchObject({ 'content-type': 'application/json; charset=utf-8', 'transfer-encoding': 'chunked' });
  expect(JSON.parse(text).table.start).toHaveLength(49 * 49 * 8);
});

describe('the socket', () => {
  test('a client of another protocol version is told so', async () => {
    const { socket, opened, say, received } = connect();
    await opened;
    say({ type: 'hello', version: 99 });
    await once(socket, 'close');
    expect(received).toMatchObject([
      { type: 'error', error: { message: expect.stringMatching(/speaks protocol 1, not 99/) } },
    ]);
  });

  test('a malformed message gets an error, and the connection goes on', async () => {
    const { socket, opened, say, received } = connect();
    await opened;
    say({ type: 'hello', version: 1 });
    socket.send(Buffer.of(255, 0));
    const view = {
      type: 'view',
      id: 7,
      source: 'live',
      series: [],
      startNs: 0,
      endNs: 1e9,
      pixels: 100,
      follow: true,
    };
    say({ ...view, pixels: 1e9 });
    say(view);
    await expect.poll(() => received.map(({ type }) => type)).toContain('index');
    expect(received.filter(({ type }) => type === 'error').map(({ view }) => view)).toEqual([undefined, 7]);
  });
});
