import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { decodeFrame } from '../../shared/protocol/frame.ts';
import type { TestServer } from './serve.ts';

/** A page's connection that follows the last minute of some series, and keeps what it is sent. */
export async function watchLive(server: TestServer, series: string[] = []) {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/api/v1/socket`, {
    headers: { Authorization: `Bearer ${server.token}` },
  });
  const messages = [];
  socket.on('message', (data: Buffer, binary) => {
    messages.push(binary ? decodeFrame(data) : JSON.parse(data.toString()));
    if (messages.at(-1).type === 'update') socket.send('{"type": "ack"}');
  });
  socket.on('error', () => {});
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'hello', version: 1 }));
  socket.send(
    JSON.stringify({
      type: 'view',
      id: 'v',
      source: 'live',
      series,
      startNs: 0,
      endNs: 60e9,
      pixels: 600,
      follow: true,
    }),
  );

  const ofType = (type: string) => messages.filter((message) => message.type === type);
  return {
    socket,
    gaps: () => ofType('annotations').flatMap(({ gaps }) => gaps),
    /** When the newest bucket that has a value starts. */
    newestNs: () =>
      Math.max(
        ...ofType('buckets').map(({ first, level, max }) => (first + max.findLastIndex(Number.isFinite)) * 2 ** level),
      ),
  };
}
