import { once } from 'node:events';
import type { Command } from 'commander';
import pino from 'pino';
import { App, type Config } from '../../app.ts';
import type { ServerOptions } from '../../http/server.ts';
import { addServeOptions, readServeOptions, type ServeOptions } from '../serve-options.ts';
import { configFrom, interruption } from '../session.ts';
import { examples } from '../text.ts';

const mebibytes = (count?: number): number | undefined => count && count * 2 ** 20;

function appConfig(options: ServeOptions): Config {
  const onLoopback = /^(localhost|::1|127\.\d+\.\d+\.\d+)$/.test(options.host);
  return {
    ...configFrom(options, 'serve'),
    exposed: !onLoopback || Boolean(options.publicUrl ?? options.trustedProxy),
    allowUnsandboxed: options.allowUnsandboxed,
    disconnectGraceMs: options.disconnectGrace && options.disconnectGrace / 1e6,
    sampleOnDemand: options.sampleOnDemand,
    webhook: options.webhook?.href,
    liveMemoryBytes: mebibytes(options.liveMemory),
    historyBytes: mebibytes(options.historySize),
    libraryBytes: mebibytes(options.librarySize),
  };
}

function serverOptions({
  host,
  port,
  publicUrl,
  tlsCert,
  tlsKey,
  proxyUserHeader,
  ...options
}: ServeOptions): ServerOptions {
  return {
    ...{ host, port, publicUrl },
    hostNames: options.allowHost ?? [],
    trustedProxies: options.trustedProxy ?? [],
    ownerToken: process.env.ZESCOPE_TOKEN,
    tls: tlsCert && tlsKey ? { cert: tlsCert, key: tlsKey } : undefined,
    singleSignOn: proxyUserHeader ? { header: proxyUserHeader, role: options.proxyRole } : undefined,
  };
}

async function serve(options: ServeOptions): Promise<void> {
  const stop = interruption();
  // Loaded here, so that the other commands start without express.
  const { startServer } = await import('../../http/server.ts');
  const app = new App(
    appConfig(options),
    pino({ level: process.env.ZESCOPE_LOG ?? 'info', base: null }, process.stderr),
  );
  try {
    const server = await startServer(app, serverOptions(options));
    process.stdout.write(options.json ? `${JSON.stringify({ url: server.url })}\n` : `zescope is at ${server.url}\n`);
    if (!stop.aborted) await once(stop, 'abort');
    await server.close();
  } finally {
    await app.close();
  }
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('start the server and print its URL; each option is also a variable, such as ZESCOPE_PORT')
    .addHelpText('after', examples('zescope serve --simulate max --port 8080'));
  addServeOptions(command).action(() => serve(readServeOptions(command, process.env)));
}
