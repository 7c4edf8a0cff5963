// 100 viewers follow a simulated GPU, each at its own zoom, while the server's memory is watched.
// `npm run bench -- viewers MINUTES` changes how long.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { getTimeline } from '../shared/api/timeline.ts';
import { serve, type TestServer } from '../server/testing/serve.ts';
import type { ServerMessage } from '../shared/protocol/messages.ts';
import { formatBytes } from '../shared/units.ts';

const VIEWERS = 100;
const TRACKS = 8;
const SAMPLES = 20;
/** Small enough to be full early in the run, so that any growth after that is a leak. */
const RING_MIB = 8;
const minutes = Number(process.argv[2] ?? 10);

async function follow(
  server: TestServer,
  series: string[],
  windowNs: number,
): Promise<{ socket: WebSocket; frames: number }> {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/api/v1/socket`, {
    headers: { Authorization: `Bearer ${server.token}` },
  });
  const viewer = { socket, frames: 0 };
  socket.on('message', (data: Buffer, binary) => {
    if (binary) viewer.frames++;
    else if ((JSON.parse(data.toString()) as ServerMessage).type === 'update') socket.send('{"type":"ack"}');
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'hello', version: 1 }));
  socket.send(
    JSON.stringify({
      type: 'view',
      id: 'v',
      source: 'live',
      series,
      startNs: 0,
      endNs: windowNs,
      pixels: 2000,
      follow: true,
    }),
  );
  return viewer;
}

const residentBytes = (pid: number): number =>
  1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const server = await serve(['--simulate', 'arc', '--live-memory', String(RING_MIB)]);
try {
  let series: string[] = [];
  while (series.length < TRACKS) {
    await sleep(200);
    const index = await server.api.call(getTimeline, { source: 'live' });
    series = index.series
      .filter(({ kind }) => kind === 'counters')
      .map(({ id }) => id)
      .slice(0, TRACKS);
  }
  const viewers = await Promise.all(
    Array.from({ length: VIEWERS }, (_, at) => follow(server, series, 2 ** (at % 8) * 1e9)),
  );
  const memory: number[] = [];
  while (memory.length < SAMPLES) {
    for (const viewer of viewers) viewer.frames = 0;
    await sleep((minutes * 60_000) / SAMPLES);
    assert.ok(
      viewers.every(({ frames, socket }) => frames > 0 && socket.readyState === WebSocket.OPEN),
      'a viewer was starved',
    );
    memory.push(residentBytes(server.pid));
  }
  const [early, late] = [mean(memory.slice(SAMPLES / 4, SAMPLES / 2)), mean(memory.slice(-SAMPLES / 4))];
  console.log(
    `Server memory over ${minutes} min, in MiB: ${memory.map((bytes) => Math.round(bytes / 2 ** 20)).join(' ')}`,
  );
  console.log(`Last quarter ${formatBytes(late)}, second quarter ${formatBytes(early)}: ${(late / early).toFixed(2)}×`);
  for (const { socket } of viewers) socket.terminate();
} finally {
  await server.stop();
}
