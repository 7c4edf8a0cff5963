import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { listDevices } from './devices.ts';
import { HttpApi } from './http-api.ts';

test.for([
  ['breaks off', (response) => response.write('half', () => response.destroy()), 'Cannot reach the server at'],
  ['is a web page', (response) => response.end('<!doctype html>'), 'is not a zescope server'],
  ['is a proxy’s error', (response) => response.writeHead(502).end('<html>'), 'answered 502 Bad Gateway'],
])('an answer that %s is a fault of the environment', async ([, answer, message]) => {
  const server = createServer((_, response) => answer(response)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  await expect(new HttpApi(`http://127.0.0.1:${server.address().port}`).call(listDevices, {})).rejects.toMatchObject({
    kind: 'environment',
    message: expect.stringContaining(message),
  });
});
