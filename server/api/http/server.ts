import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import os from 'node:os';
import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { USUAL_PORT } from '../../app/data-folder.ts';
import { Access, type AccessOptions } from './access.ts';
import { ownCertificate, type TlsFiles } from './certificate.ts';
import { Origins, type OriginOptions } from './origin.ts';
import { createSite } from './site.ts';
import { serveSockets } from './socket.ts';

const LOOPBACK_OF_WILDCARD: Record<string, string | undefined> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface ServerOptions extends OriginOptions, Omit<AccessOptions, 'ownerTokens'> {
  host: string;
  /** With none, the usual port, or any free one if that is taken. */
  port?: number;
  tls?: TlsFiles | 'generated';
}

export interface Listener {
  /** For people, and for commands on this machine. */
  url: string;
  localUrl: string;
  fingerprint?: string;
  close: () => Promise<void>;
}

function createServer(tls?: TlsFiles): { server: http.Server; fingerprint?: string } {
  // Uploads of a gigabyte over a slow link take longer than Node's default allows.
  const options = { requestTimeout: 0, headersTimeout: 60_000 };
  if (!tls) return { server: http.createServer(options) };
  try {
    const cert = readFileSync(tls.cert);
    const server = https.createServer({ ...options, cert, key: readFileSync(tls.key) });
    return { server, fingerprint: new X509Certificate(cert).fingerprint256 };
  } catch (error) {
    throw new ZescopeError('input', `Cannot use the certificate ${tls.cert} and its key: ${messageOf(error)}`);
  }
}

async function bind(server: http.Server, host: string, port?: number): Promise<AddressInfo> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return server.address() as AddressInfo;
  } catch (error) {
    if (port === undefined && errorCode(error) === 'EADDRINUSE') return bind(server, host, 0);
    throw new ZescopeError('environment', `Cannot listen: ${messageOf(error)}`, {
      fix: 'Choose another --host or --port.',
    });
  }
}

export async function listen(app: App, options: ServerOptions & AccessOptions): Promise<Listener> {
  const { host, tls, publicUrl } = options;
  const name = LOOPBACK_OF_WILDCARD[host] ? os.hostname() : host;
  const hostNames = [name, os.hostname(), ...(options.allowHost ?? [])];
  const access = new Access(app, new Origins({ ...options, allowHost: hostNames }), options);
  const { server, fingerprint } = createServer(
    tls === 'generated' ? await ownCertificate(app.config.dataDir, hostNames) : tls,
  );
  server.on('request', createSite(app, access));
  const closeSockets = serveSockets(app, server, access);
  const { address, port } = await bind(server, host, options.port);
  const urlAt = (at: string): string => `${tls ? 'https' : 'http'}://${isIPv6(at) ? `[${at}]` : at}:${port}/`;
  app.log.info({ host, port }, 'Listening');
  return {
    url: publicUrl?.href ?? urlAt(name),
    localUrl: urlAt(LOOPBACK_OF_WILDCARD[address] ?? address),
    fingerprint,
    async close() {
      closeSockets();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
