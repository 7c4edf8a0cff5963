import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A webhook on loopback. It answers with `statuses` in turn, and then with 200. */
export async function startWebhook(statuses: number[] = []) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push({
      url: request.url,
      headers: request.headers,
      body: JSON.parse(Buffer.concat(await request.toArray()).toString()),
    });
    response.writeHead(statuses.shift() ?? 200, { Location: '/elsewhere' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  return { url, posts, close: () => void server.close().closeAllConnections() };
}
