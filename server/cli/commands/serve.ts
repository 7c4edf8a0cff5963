import { once } from 'node:events';
import type { Config } from '../../app/app.ts';
import { createApp } from '../../drivers/table.ts';
import type { RunningServer } from '../../api/start.ts';
import { PRIVATE_FILES, tokenFile } from '../../app/data-folder.ts';
import { CliCommand } from '../command.ts';
import { configFrom } from '../options/common.ts';
import { readServeOptions, serveOptions, type ServeOptions } from '../options/serve.ts';
import { ownToken } from '../own-token.ts';
import { createLog } from '../session.ts';
import { interruption } from '../terminal/interruption.ts';

const mebibytes = (count?: number): number | undefined => count && count * 2 ** 20;
const isOnLoopback = ({ host }: ServeOptions): boolean => /^(localhost|::1|127\.\d+\.\d+\.\d+)$/.test(host);
const isBehindProxy = (options: ServeOptions): boolean => Boolean(options.publicUrl ?? options.trustedProxy);

function appConfig(options: ServeOptions): Config {
  return {
    ...configFrom(options, 'serve'),
    exposed: !isOnLoopback(options) || isBehindProxy(options),
    allowUnsandboxed: options.allowUnsandboxed,
    disconnectGraceMs: options.disconnectGrace && options.disconnectGrace / 1e6,
    sampleOnDemand: options.sampleOnDemand,
    webhook: options.webhook?.href,
    liveMemoryBytes: mebibytes(options.liveMemory),
    historyBytes: mebibytes(options.historySize),
    libraryBytes: mebibytes(options.librarySize),
  };
}

function tlsOf(options: ServeOptions): ServeOptions['tls'] {
  if (options.tlsCert && options.tlsKey) return { cert: options.tlsCert, key: options.tlsKey };
  return options.plainHttp || isOnLoopback(options) || isBehindProxy(options) ? undefined : 'generated';
}

/** The owner's token goes to a person at a terminal, or to a script that asks for JSON. Anything else may be a log. */
function greeting({ url, fingerprint }: RunningServer, { json }: ServeOptions, { dataDir }: Config): string {
  if (json) return JSON.stringify({ url, fingerprint });
  const { isTTY } = process.stdout;
  const lines = [
    `zescope is at ${isTTY ? url : url.split('?')[0]}`,
    !isTTY && `Sign in with the token in ${ownToken ? 'ZESCOPE_TOKEN' : tokenFile(dataDir)}`,
    fingerprint && `Its self-signed certificate has the SHA-256 fingerprint ${fingerprint}`,
  ];
  return lines.filter(Boolean).join('\n');
}

async function serve(options: ServeOptions): Promise<void> {
  const stop = interruption();
  process.umask(PRIVATE_FILES);
  // Loaded here, so that the other commands start without express.
  const { startServer } = await import('../../api/start.ts');
  // At a terminal, the URL should be what one sees.
  const app = createApp(appConfig(options), createLog(process.stderr.isTTY ? 'warn' : 'info'));
  stop.addEventListener('abort', () => app.stopping.abort());
  try {
    const server = await startServer(app, { ...options, tls: tlsOf(options), ownerToken: ownToken });
    process.stdout.write(`${greeting(server, options, app.config)}\n`);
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
