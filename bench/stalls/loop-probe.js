// Loaded into a server. At each SIGUSR2 it prints its event loop's longest turn since the last one, and every route
// that has been called.
import { subscribe } from 'node:diagnostics_channel';
import { openSync, readSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const TICK_MS = 2;

if (isMainThread) {
  // The server's children are not to be probed.
  delete process.env.NODE_OPTIONS;
  const [stat, text] = [openSync('/proc/thread-self/schedstat', 'r'), Buffer.alloc(64)];
  const now = () => ({
    wallMs: performance.now(),
    cpuMs: parseInt(text.toString('latin1', 0, readSync(stat, text, 0, text.length, 0))) / 1e6,
  });
  let [last, longest] = [now(), { wallMs: 0, cpuMs: 0 }];
  const tick = () => {
    const before = last;
    last = now();
    longest.wallMs = Math.max(longest.wallMs, last.wallMs - before.wallMs);
    longest.cpuMs = Math.max(longest.cpuMs, last.cpuMs - before.cpuMs);
  };
  setInterval(tick, TICK_MS).unref();
  const routes = new Set();
  subscribe('http.server.response.finish', (message) => {
    const { request } = /** @type {{ request: { method: string, route?: { path: string } } }} */ (message);
    routes.add(`${request.method} ${request.route?.path}`);
  });
  process.on('SIGUSR2', () => {
    tick();
    process.stderr.write(`longest turn ${JSON.stringify({ ...longest, routes: [...routes] })}\n`);
    longest = { wallMs: 0, cpuMs: 0 };
  });
}
