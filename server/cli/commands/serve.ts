import { once } from 'node:events';
import { InvalidArgumentError, type Command } from 'commander';
import pino from 'pino';
import { App } from '../../app.ts';
import { addDriverOptions, configFrom, interruption, type CommonOptions } from '../session.ts';
import { examples } from '../text.ts';

interface ServeOptions extends CommonOptions {
  host: string;
  port?: number;
  allowHost: string[];
  sampleOnDemand?: boolean;
  webhook?: string;
  liveMemory?: number;
  historySize?: number;
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

const mebibytes = (count?: number): number | undefined => count && count * 2 ** 20;

async function serve(options: ServeOptions): Promise<void> {
  const stop = interruption();
  // Loaded here, so that the other commands start without express.
  const { startServer } = await import('../../http/server.ts');
  const config = {
    ...configFrom(options, 'serve'),
    sampleOnDemand: options.sampleOnDemand,
    webhook: options.webhook ?? process.env.ZESCOPE_WEBHOOK,
    liveMemoryBytes: mebibytes(options.liveMemory),
    historyBytes: mebibytes(options.historySize),
  };
  const app = new App(config, pino({ level: process.env.ZESCOPE_LOG ?? 'info', base: null }, process.stderr));
  try {
    const server = await startServer(app, {
      ...options,
      allowedHosts: options.allowHost,
      token: process.env.ZESCOPE_TOKEN,
    });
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
    .description('start the server and print its URL')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port; 0 takes any free one (default: 7420, or a free one)', wholeNumber(0, 65_535))
    .option(
      '--allow-host <name>',
      'another name that browsers may reach it by',
      (name, names: string[]) => [...names, name],
      [],
    )
    .option('--allow-frequency-control', 'let an admin set frequency ranges')
    .option('--sample-on-demand', 'sample telemetry only while someone is watching, so that the GPU can sleep')
    .option('--webhook <url>', 'post alerts to this URL (or set ZESCOPE_WEBHOOK)')
    .option('--live-memory <MiB>', 'memory for the latest full-rate samples (default: 128)', wholeNumber(8, 65_536))
    .option('--history-size <MiB>', 'disk for the history (default: 512)', wholeNumber(4, 1_048_576))
    .option('--json', 'print the URL as JSON')
    .addHelpText('after', examples('zescope serve --simulate max --port 8080'));
  addDriverOptions(command).action(serve);
}
