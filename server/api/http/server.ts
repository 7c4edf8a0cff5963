import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import os from 'node:os';
import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { USUAL_PORT } from '../../team/server-url.ts';
import { Access, type AccessOptions } from './access.ts';
import { Origins, type OriginOptions } from './origin.ts';
import { createSite } from './site.ts';
import { serveSockets } from './socket.ts';

export interface ServerOptions extends OriginOptions, Partial<AccessOptions> {
  host: string;
  /** With none, the usual port, or any free one if that is taken. */
  port?: number;
  /** The paths of PEM files. */
  tls?: { cert: string; key: string };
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

async function bind(server: http.Server, host: string, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined && errorCode(error) === 'EADDRINUSE') return bind(server, host, 0);
    throw new ZescopeError('environment', `Cannot listen: ${messageOf(error)}`, {
      fix: 'Choose another --host or --port.',
    });
  }
}

export async function listen(
  app: App,
  options: ServerOptions & AccessOptions,
): Promise<{ url: string; close: () => Promise<void> }> {
  const { host, tls, publicUrl } = options;
  const origins = new Origins({ ...options, hostNames: [host, os.hostname(), ...options.hostNames] });
  const access = new Access(app, origins, options);
  const server = createServer(tls).on('request', createSite(app, access));
  const closeSockets = serveSockets(app, server, access);
  const port = await bind(server, host, options.port);
  const name = host === '0.0.0.0' || host === '::' ? os.hostname() : isIPv6(host) ? `[${host}]` : host;
  app.log.info({ host, port }, 'Listening');
  return {
    url: publicUrl?.href ?? `${tls ? 'https' : 'http'}://${name}:${port}/`,
    async close() {
      closeSockets();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
