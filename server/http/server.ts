import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import os from 'node:os';
import { ZescopeError, messageOf } from '../../shared/errors.ts';
import type { App } from '../app.ts';
import { startMetrics } from '../metrics/start.ts';
import { startRecordings } from '../recordings/start.ts';
import { driverEnvironment } from '../simulator/environment.ts';
import { startTelemetry } from '../telemetry/start.ts';
import { liveTimeline } from '../timeline/live.ts';
import { Access } from './access.ts';
import { ownerToken } from './owner-token.ts';
import { createSite } from './site.ts';
import { serveSockets } from './socket.ts';

const USUAL_PORT = 7420;

export interface ServerOptions {
  host: string;
  /** With none, the usual port, or any free one if that is taken. */
  port?: number;
  token?: string;
  allowedHosts?: string[];
}

export interface RunningServer {
  /** With the owner's token in it. */
  url: string;
  close: () => Promise<void>;
}

async function listen(server: Server, host: string, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined && (error as NodeJS.ErrnoException).code === 'EADDRINUSE') return listen(server, host, 0);
    throw new ZescopeError('environment', `Cannot listen: ${messageOf(error)}`, {
      fix: 'Choose another --host or --port.',
    });
  }
}

function prepareDataDir(dataDir: string, givenToken?: string): string {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return givenToken || ownerToken(dataDir);
  } catch (error) {
    throw new ZescopeError('environment', `Cannot use the data folder: ${messageOf(error)}`, {
      fix: 'Choose another --data-dir.',
    });
  }
}

export async function startServer(
  app: App,
  { host, port, allowedHosts = [], ...options }: ServerOptions,
): Promise<RunningServer> {
  const token = prepareDataDir(app.config.dataDir, options.token);
  await app.get(driverEnvironment);
  app.get(liveTimeline);
  await Promise.all([startRecordings(app), startTelemetry(app), startMetrics(app)]);

  const access = new Access(token, [host, os.hostname(), ...allowedHosts]);
  // Uploads of a gigabyte over a slow link take longer than Node's default allows.
  const server = createServer({ requestTimeout: 0 }, createSite(app, access));
  const closeSockets = serveSockets(app, server, access);
  const boundPort = await listen(server, host, port);
  const name = host === '0.0.0.0' || host === '::' ? os.hostname() : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `http://${name}:${boundPort}/?token=${encodeURIComponent(token)}`,
    async close() {
      closeSockets();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
