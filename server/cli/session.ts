import os from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import pino from 'pino';
import type { Api } from '../../shared/api/endpoint.ts';
import { HttpApi } from '../../shared/api/http-api.ts';
import type { Progress } from '../../shared/api/jobs.ts';
import { ZescopeError } from '../../shared/errors.ts';
import { toPlainJson } from '../../shared/protocol/json.ts';
import { App, type Config } from '../app.ts';
import { LocalApi } from '../local-api.ts';
import { ProgressLine } from './progress.ts';

export interface CommonOptions {
  json?: boolean;
  server?: string;
  device?: string;
  simulate?: string;
  simulateCatalogue?: string;
  dataDir?: string;
  allowFrequencyControl?: boolean;
}

export interface Session<Options> {
  options: Options & CommonOptions;
  /** The server that `--server` names, or else this process. */
  api: Api;
  /** This process' own services, for work on local files. */
  app: App;
  /** Aborts at the first Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** Shown on stderr. */
  report: (progress: Progress) => void;
}

/** What a command found: one JSON document under `--json`, and text otherwise. */
export interface Outcome {
  json: unknown;
  text: () => string;
  exitCode?: number;
}

export function addDriverOptions(command: Command): Command {
  return command
    .option('--simulate <model>', 'use a simulated Intel GPU: arc, max, igpu, or auto for one if there is no GPU')
    .option('--simulate-catalogue <file.tsv>', 'the metric groups that the simulated GPU offers')
    .option('--data-dir <folder>', 'where recordings and history are kept (default: ~/.local/share/zescope)');
}

export function addCommonOptions(command: Command): Command {
  return addDriverOptions(command)
    .option('--device <device>', 'an index, a UUID or cpu')
    .option('--server <url>', 'work through a running server; its token is in the URL or in ZESCOPE_TOKEN')
    .option('--json', 'print one JSON document');
}

export function configFrom(options: CommonOptions, mode: Config['mode']): Config {
  const { env } = process;
  const dataHome = env.XDG_DATA_HOME || path.join(os.homedir(), '.local/share');
  return {
    mode,
    dataDir: path.resolve(options.dataDir ?? (env.ZESCOPE_DATA_DIR || path.join(dataHome, 'zescope'))),
    simulate: options.simulate,
    simulateCatalogue: options.simulateCatalogue && path.resolve(options.simulateCatalogue),
    allowFrequencyControl: options.allowFrequencyControl,
    env,
  };
}

/** The first signal asks the work to stop and keep what it has. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstMs = 0;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      // npm forwards the signal that the terminal has already sent us, which is not a second press.
      if (controller.signal.aborted && performance.now() - firstMs > 500)
        process.exit(128 + os.constants.signals[signal]);
      if (!controller.signal.aborted) firstMs = performance.now();
      controller.abort(new ZescopeError('cancelled', 'Interrupted.'));
    });
  }
  return controller.signal;
}

function remoteApi(url: string): Api {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new ZescopeError('input', `--server needs a URL such as http://127.0.0.1:7420, not "${url}".`);
  }
  return new HttpApi(url, new URL(url).searchParams.get('token') ?? process.env.ZESCOPE_TOKEN);
}

/** Gives a command the common options and its action. `run` gets the session, then the positional arguments. */
export function defineAction<Options = object, Arguments extends unknown[] = []>(
  command: Command,
  run: (session: Session<Options>, ...positional: Arguments) => Promise<Outcome | undefined>,
): void {
  addCommonOptions(command).action(async () => {
    const options = command.opts<Options & CommonOptions & object>();
    const log = pino({ level: process.env.ZESCOPE_LOG ?? 'error', base: null }, process.stderr);
    const app = new App(configFrom(options, 'command'), log);
    const progress = new ProgressLine();
    let outcome: Outcome | undefined;
    try {
      const api = options.server ? remoteApi(options.server) : new LocalApi(app);
      const session = {
        options,
        api,
        app,
        signal: interruption(),
        report: (update: Progress) => progress.show(update),
      };
      outcome = await run(session, ...(command.processedArgs as Arguments));
    } finally {
      progress.clear();
      await app.close();
    }
    if (!outcome) return;
    process.stdout.write(`${options.json ? toPlainJson(outcome.json, 2) : outcome.text()}\n`);
    process.exitCode = outcome.exitCode ?? 0;
  });
}
