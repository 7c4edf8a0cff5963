// `npm run dev` serves the page with hot reload, and restarts the server when its source changes.
// Arguments go to `zescope serve`, as in `npm run dev -- --simulate max`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setUp } from './setup/index.js';
import { root, say } from './setup/shell.js';

const PAGE_PORT = Number(process.env.ZESCOPE_DEV_PORT ?? 7430);
const SERVER_PORT = PAGE_PORT + 1;
/** The API and its WebSocket, signing in and out, and Prometheus. */
const SERVER_PATHS = String.raw`^/(api/|sign-|metrics$)`;

await setUp();
const vite = await import('vite');

const page = await vite.createServer({
  configFile: path.join(root, 'vite.config.ts'),
  clearScreen: false,
  server: {
    host: '127.0.0.1',
    port: PAGE_PORT,
    strictPort: true,
    // Vite serves these with no token, so the data folder must not be among them.
    fs: { allow: ['web', 'shared', 'node_modules'].map((folder) => path.join(root, folder)) },
    proxy: { [SERVER_PATHS]: { target: `http://127.0.0.1:${SERVER_PORT}`, ws: true } },
  },
});
await page.listen();

/** @type {import('node:child_process').ChildProcess | undefined} */
let server;

async function stopServer() {
  if (server?.kill()) await once(server, 'exit');
}

function startServer() {
  const options = ['--simulate', 'auto', '--port', `${SERVER_PORT}`, '--public-url', `http://127.0.0.1:${PAGE_PORT}`];
  const args = ['--enable-source-maps', 'dist/server/cli.js', 'serve', ...options, ...process.argv.slice(2)];
  const env = { ZESCOPE_DATA_DIR: path.join(root, 'build/dev-data'), ...process.env };
  server = spawn(process.execPath, args, { cwd: root, env, stdio: 'inherit' });
}

const watcher = await vite.build({ root, mode: 'server', logLevel: 'warn', build: { watch: {} } });
if ('on' in watcher) {
  watcher.on('event', async ({ code }) => {
    if (code === 'ERROR') say('The server did not build. It starts again when it does.');
    // Its other programs are about to be replaced under it.
    if (code === 'START') await stopServer();
    if (code === 'BUNDLE_END') await stopServer().then(startServer);
  });
}
// Vite ends this process on SIGTERM.
process.on('exit', () => server?.kill());
