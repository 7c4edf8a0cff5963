import { setTimeout as sleep } from 'node:timers/promises';
import pino, { type Logger } from 'pino';
import type * as z from 'zod';
import { listDevices } from '../../shared/api/devices.ts';
import type { Endpoint } from '../../shared/protocol/endpoint.ts';
import { followJob, type Job } from '../../shared/api/jobs.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Capability, Device } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import { toPlainJson } from '../../shared/protocol/json.ts';
import { listed } from '../../shared/base/words.ts';
import type { App } from '../app/app.ts';
import { createApp } from '../drivers/table.ts';
import type { FileApi } from '../app/file-api.ts';
import { serverOfFolder } from '../app/folder-lock.ts';
import { LocalApi } from '../api/local-api.ts';
import { RemoteApi } from '../client/remote-api.ts';
import { LOCAL, configFrom, type CommonOptions } from './options/common.ts';
import { ownToken } from './own-token.ts';
import { interruption } from './terminal/interruption.ts';
import { endProgress, showProgress, type Activity } from './terminal/stderr.ts';
import { print } from './terminal/text.ts';

const LOG_LEVELS = [...Object.keys(pino.levels.values), 'silent'];
const SERVER_FIX = 'Start one with `zescope serve`, or name one with `--server URL`.';

export interface Session<Options = object> {
  options: Options & CommonOptions;
  /** The server that `--server` names or that has the data folder, or else this process. */
  api: FileApi;
  /** This process' own services, for work on local files. */
  app: App;
  /** Aborts at the first Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** Shown on stderr. */
  report: (activity: Activity) => void;
}

/** What a command found: one JSON document under `--json`, and text otherwise. */
export interface Outcome {
  json: unknown;
  text?: () => string;
  exitCode?: number;
}

export type Action<Options, Arguments extends unknown[]> = (
  session: Session<Options>,
  ...positional: Arguments
) => Outcome | Promise<Outcome>;

export function printJson(json: unknown): void {
  // JSON escapes only the first 32 control characters, and some terminals obey the others too.
  const text = toPlainJson(json, 2).replace(/[\x7f-\x9f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`);
  process.stdout.write(`${text}\n`);
}

export function createLog(usualLevel: string): Logger {
  const level = process.env.ZESCOPE_LOG?.toLowerCase() || usualLevel;
  if (LOG_LEVELS.includes(level)) return pino({ level, base: null }, process.stderr);
  throw new ZescopeError(
    'input',
    `ZESCOPE_LOG cannot be "${level}". It must be ${listed(LOG_LEVELS, 'or', Infinity)}.`,
  );
}

async function remoteApi(
  options: CommonOptions,
  usesDataFolder: boolean,
  signal: AbortSignal,
): Promise<FileApi | undefined> {
  const { server, fingerprint } = options;
  if (server instanceof URL) return new RemoteApi(server, server.searchParams.get('token') ?? ownToken, fingerprint);
  if (!server && !usesDataFolder) return undefined;
  const { dataDir } = configFrom(options, 'command');
  const local = await serverOfFolder(dataDir, signal);
  if (local) return new RemoteApi(local.url, local.token, local.fingerprint ?? '');
  if (!server) return undefined;
  throw new ZescopeError('environment', `No server is running on the data folder ${dataDir}.`, { fix: SERVER_FIX });
}

export async function runInSession<Options>(
  options: Options & CommonOptions,
  usesDataFolder: boolean,
  action: Action<Options, []>,
): Promise<void> {
  const signal = interruption();
  const remote = await remoteApi(options, usesDataFolder, signal);
  const app = createApp(configFrom(options, 'command'), createLog('error'));
  const api = remote ?? new LocalApi(app);
  let outcome: Outcome;
  try {
    outcome = await action({
      options: { ...options, server: remote && (options.server ?? LOCAL) },
      api,
      app,
      signal,
      report: showProgress,
    });
  } finally {
    endProgress();
    await app.close();
  }
  process.exitCode ??= outcome.exitCode;
  if (options.json) printJson(outcome.json);
  else if (outcome.text) print(process.stdout, outcome.text());
}

/** Starts a job and waits for its result, with its progress shown. Ctrl-C cancels it. */
export async function runJob<Schema extends z.ZodType, Result>(
  { api, signal, report }: Session,
  endpoint: Endpoint<Schema, Job<Result>>,
  input: z.input<Schema>,
): Promise<Result> {
  return followJob(api, await api.call(endpoint, input), { signal, onProgress: report });
}

/** Waits for that long, or until Ctrl-C. */
export async function waitFor({ signal, report }: Session, message: string, durationNs: number): Promise<void> {
  report({ message, durationNs });
  await sleep(durationNs / 1e6, undefined, { signal }).catch(() => {});
}

/** The device that `--device` names, or else the first with the capability. */
export async function chosenDevice({ api, options }: Session, capability: Capability): Promise<Device> {
  return findDevice((await api.call(listDevices, {})).devices, options.device, capability);
}

/** For what only a running server has. */
export function requireServer({ api, options }: Session, reason: string): FileApi {
  if (options.server) return api;
  throw new ZescopeError('input', reason, { fix: SERVER_FIX });
}
