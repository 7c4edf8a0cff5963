import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import os from 'node:os';
import { ZescopeError, errorCode, messageOf, messageWithFix } from '../../../shared/base/errors.ts';
import { alerts } from '../../alerts/alerts.ts';
import type { App } from '../../app/app.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { startMetrics } from '../../counters/start.ts';
import { startRecordings } from '../../recordings/start.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { absences } from '../../team/absences.ts';
import { USUAL_PORT, rememberUrl } from '../../team/server-url.ts';
import { unsandboxed } from '../../team/sharing.ts';
import { startTelemetry } from '../../telemetry/start.ts';
import { liveTimeline } from '../../live/live.ts';
import { Access, type AccessOptions } from './access.ts';
import { Origins, type OriginOptions } from './origin.ts';
import { ownerToken } from './owner-token.ts';
import { createSite } from './site.ts';
import { serveSockets } from './socket.ts';

export interface ServerOptions extends OriginOptions, Partial<AccessOptions> {
  host: string;
  /** With none, the usual port, or any free one if that is taken. */
  port?: number;
  /** The paths of PEM files. */
  tls?: { cert: string; key: string };
}

export interface RunningServer {
  /** With the owner's token in it. */
  url: string;
  close: () => Promise<void>;
}

function createServer(tls: ServerOptions['tls']): http.Server {
  // Uploads of a gigabyte over a slow link take longer than Node's default allows.
  const options = { requestTimeout: 0, headersTimeout: 60_000 };
  if (!tls) return http.createServer(options);
  try {
    return https.createServer({ ...options, cert: readFileSync(tls.cert), key: readFileSync(tls.key) });
  } catch (error) {
    throw new ZescopeError('input', `Cannot use the TLS certificate and key: ${messageOf(error)}`);
  }
}

async function listen(server: http.Server, host: string, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined && errorCode(error) === 'EADDRINUSE') return listen(server, host, 0);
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

async function startFeatures(app: App): Promise<void> {
  await app.get(driverEnvironment);
  app.get(liveTimeline);
  // Now, and not during some user's first request, whose rights and compiler cache the search would get.
  void app.get(deviceRegistry).list();
  await Promise.all([startRecordings(app), startTelemetry(app), startMetrics(app)]);
  app.get(alerts);
  app.get(absences);
  const problem = await unsandboxed(app);
  const consequence = problem?.allowed ? 'Kernels run with all the rights of this server' : 'Kernels are refused';
  if (problem) app.log.warn(`${consequence}. ${messageWithFix(problem)}`);
}

export async function startServer(app: App, options: ServerOptions): Promise<RunningServer> {
  const { host, port, tls, publicUrl, singleSignOn } = options;
  const token = prepareDataDir(app.config.dataDir, options.ownerToken);
  const origins = new Origins({ ...options, hostNames: [host, os.hostname(), ...options.hostNames] });
  const server = createServer(tls);
  await startFeatures(app);

  const access = new Access(app, origins, { ownerToken: token, singleSignOn });
  server.on('request', createSite(app, access));
  const closeSockets = serveSockets(app, server, access);
  const boundPort = await listen(server, host, port);
  const name = host === '0.0.0.0' || host === '::' ? os.hostname() : isIPv6(host) ? `[${host}]` : host;
  const base = publicUrl?.href ?? `${tls ? 'https' : 'http'}://${name}:${boundPort}/`;
  rememberUrl(app.config.dataDir, base);
  app.log.info({ host, port: boundPort }, 'Listening');
  return {
    url: `${base}?token=${encodeURIComponent(token)}`,
    async close() {
      closeSockets();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
