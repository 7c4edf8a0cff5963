// @vitest-environment happy-dom
import { expect, test, vi } from 'vitest';
import { connection } from './connection.svelte.ts';
import { FakeSocket } from './testing/socket.ts';

vi.mock('./api.ts', () => ({ api: { call: async () => ({ devices: [] }) }, serverUrl: 'http://gpu-lab.test/' }));

test('a silent server is asked for a sign of life, reported within 5 s, and given up after 30 s', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setTimeout'] });
  FakeSocket.install();
  await connection.open();
  const socket = FakeSocket.last;
  await socket.receive({ type: 'welcome', version: 1 });

  for (let round = 1; round <= 20; round++) {
    vi.advanceTimersByTime(4000);
    expect([connection.stalled, socket.sent.length, socket.sent.at(-1)]).toEqual([false, round, { type: 'ping' }]);
    await socket.receive({ type: 'pong' });
  }
  vi.advanceTimersByTime(5000);
  expect(connection.stalled).toBe(true);
  await socket.receive({ type: 'pong' });
  expect([connection.stalled, connection.state]).toEqual([false, 'open']);

  await vi.advanceTimersByTimeAsync(31_000);
  expect(connection.state).toBe('disconnected');
  expect(FakeSocket.last).not.toBe(socket);
});
