import { once } from 'node:events';
import type { Config } from '../../app/app.ts';
import { createApp } from '../../drivers/table.ts';
import type { ServerOptions } from '../../api/http/server.ts';
import { CliCommand } from '../command.ts';
import { configFrom } from '../options/common.ts';
import { readServeOptions, serveOptions, type ServeOptions } from '../options/serve.ts';
import { createLog } from '../session.ts';
import { interruption } from '../terminal/interruption.ts';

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

function serverOptions(options: ServeOptions): ServerOptions {
  const { host, port, publicUrl, tlsCert, tlsKey, proxyUserHeader } = options;
  return {
    host,
    port,
    publicUrl,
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
  const { startServer } = await import('../../api/start.ts');
  // At a terminal, the URL should be what one sees.
  const app = createApp(appConfig(options), createLog(process.stderr.isTTY ? 'warn' : 'info'));
  try {
    const server = await startServer(app, serverOptions(options));
    process.stdout.write(options.json ? `${JSON.stringify({ url: server.url })}\n` : `zescope is at ${server.url}\n`);
    if (!stop.aborted) await once(stop, 'abort');
    await server.close();
  } finally {
    await app.close();
  }
}

export const serveCommand = (): CliCommand =>
  new CliCommand(
    'serve',
    'start the server, and print the URL to open',
    'Each option is also a variable, as --tls-cert is ZESCOPE_TLS_CERT. ZESCOPE_TOKEN sets the owner’s token.',
  )
    .addOptions(...serveOptions())
    .examples('zescope serve --simulate max --allow-frequency-control')
    .action(async (_, command: CliCommand) => serve(await readServeOptions(command, process.env)));
