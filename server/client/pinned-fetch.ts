import type { TLSSocket } from 'node:tls';
import { Agent, buildConnector, fetch } from 'undici';

/** A `fetch` that trusts the one certificate with this SHA-256 fingerprint, and sends nothing to any other. */
export function pinnedFetch(fingerprint: string): typeof globalThis.fetch {
  // A resumed session shows no certificate.
  const connect = buildConnector({ rejectUnauthorized: false, maxCachedSessions: 0 });
  const dispatcher = new Agent({
    connect: (options, done) =>
      connect(options, (error, socket) => {
        if (error) return done(error, null);
        const shown = (socket as Partial<TLSSocket>).getPeerCertificate?.().fingerprint256;
        if (shown === fingerprint) return done(null, socket);
        socket.destroy();
        const cause = shown ? `its certificate has the fingerprint ${shown}` : 'plain HTTP has no certificate';
        done(new Error(`${cause}, and ${fingerprint} is pinned.`), null);
      }),
  });
  return ((url: URL, init: object) => fetch(url, { ...init, dispatcher })) as unknown as typeof globalThis.fetch;
}
