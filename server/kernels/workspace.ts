import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { mkdir, mkdtemp, open, realpath, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { ZescopeError, messageOf } from '../../shared/errors.ts';
import { formatBytes } from '../../shared/units.ts';
import type { App } from '../app.ts';
import { programPath } from '../paths.ts';
import type { Methods } from '../process/calls.ts';
import { Child, signalOfExitCode } from '../process/child.ts';
import { killGroup } from '../process/kill-group.ts';
import { cacheFolder, tidyCache } from '../sandbox/cache.ts';
import { watchUse } from '../sandbox/watchdog.ts';
import { confine, type ProcessRequest } from './sandbox.ts';

const TOOL_DEADLINE_MS = 120_000;
const MAX_TOOL_OUTPUT_BYTES = 64 * 2 ** 20;

const makeFolder = async (): Promise<string> => realpath(await mkdtemp(path.join(os.tmpdir(), 'zescope-job-')));

export interface ToolResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

interface StartOptions {
  usesDevice?: ProcessRequest['usesDevice'];
  env?: NodeJS.ProcessEnv;
}

function collect(stream: Readable, onExcess: () => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) =>
    (bytes += chunk.length) > MAX_TOOL_OUTPUT_BYTES ? onExcess() : chunks.push(chunk),
  );
  return () => Buffer.concat(chunks).toString();
}

/** A job's temporary folder, and the processes that work in it. */
export class Workspace {
  readonly #children: { kill: () => void }[] = [];
  readonly #runnerFolders: string[] = [];
  #cache?: string;

  private constructor(
    readonly app: App,
    readonly folder: string,
    readonly signal?: AbortSignal,
  ) {}

  /** Afterwards its processes are ended and its folder is removed. */
  static async use<Result>(
    app: App,
    signal: AbortSignal | undefined,
    work: (workspace: Workspace) => Promise<Result>,
  ): Promise<Result> {
    const workspace = new Workspace(app, await makeFolder(), signal);
    try {
      return await work(workspace);
    } finally {
      for (const child of workspace.#children) child.kill();
      for (const folder of [workspace.folder, ...workspace.#runnerFolders]) {
        await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((err: unknown) =>
          app.log.warn({ err }, 'A job left files behind'),
        );
      }
      if (workspace.#cache) tidyCache(workspace.#cache);
    }
  }

  /** Returns the file's full path. */
  async write(name: string, content: string | Uint8Array): Promise<string> {
    const file = path.join(this.folder, name);
    if (!file.startsWith(this.folder + path.sep)) throw new ZescopeError('input', `"${name}" cannot name a file.`);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, content);
    return file;
  }

  /** Reads a file that a tool left in the folder itself. A link could lead out of the sandbox, so it is not followed. */
  async read(name: string): Promise<Buffer> {
    const file = await open(path.join(this.folder, path.basename(name)), constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      if ((await file.stat()).size <= MAX_TOOL_OUTPUT_BYTES) return await file.readFile();
      throw new ZescopeError('limit', `${name} passed its limit of ${formatBytes(MAX_TOOL_OUTPUT_BYTES)}.`);
    } finally {
      await file.close();
    }
  }

  /** Runs a tool to its end. Throws if it cannot start, is cancelled or passes a limit, but not if it fails. */
  async run(
    command: string[],
    { deadlineMs = TOOL_DEADLINE_MS, usesDevice = false, env }: StartOptions & { deadlineMs?: number } = {},
  ): Promise<ToolResult> {
    const start = await confine(this.app, { command, folder: this.folder, usesDevice, env });
    this.signal?.throwIfAborted();
    const tool = path.basename(command[0]);
    const child = spawn(start.command[0], start.command.slice(1), {
      env: start.env,
      cwd: start.cwd,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    let failure: Error | undefined;
    const stop = (reason: Error): void => {
      if (!failure) killGroup(child);
      failure ??= reason;
    };
    const exceeded = (limit: string) => () => stop(new ZescopeError('limit', `${tool} passed its limit of ${limit}.`));
    const tooMuch = exceeded(`${formatBytes(MAX_TOOL_OUTPUT_BYTES)} of output`);
    const [stdout, stderr] = [collect(child.stdout, tooMuch), collect(child.stderr, tooMuch)];
    const timer = setTimeout(exceeded(`${deadlineMs / 1000} s`), deadlineMs);
    const cancel = (): void => stop(new ZescopeError('cancelled', 'Cancelled.'));
    this.signal?.addEventListener('abort', cancel);
    const closed = once(child, 'close');
    void watchUse(child.pid, [this.folder], closed).then((limit) => limit && exceeded(limit)());
    await closed.catch((error: unknown) => {
      failure = new ZescopeError('environment', `${tool} could not start: ${messageOf(error)}`);
    });
    clearTimeout(timer);
    this.signal?.removeEventListener('abort', cancel);
    if (failure) throw failure;
    return { code: signalOfExitCode(child.exitCode) ? null : child.exitCode, stdout: stdout(), stderr: stderr() };
  }

  /** Starts one of our `NAME.entry.ts` programs, in a folder of its own: a kernel could plant links in the tools'. */
  async start<Offered extends Methods<Offered>, Event = never>(
    program: string,
    { label, onEvent, usesDevice = false, env }: StartOptions & { label: string; onEvent?: (event: Event) => void },
  ): Promise<Child<Offered, Event>> {
    const command = [process.execPath, programPath(program)];
    const folder = await makeFolder();
    this.#runnerFolders.push(folder);
    const cache = usesDevice && usesDevice !== 'any' ? (this.#cache = await cacheFolder(this.app.config)) : undefined;
    const start = await confine(this.app, { command, folder, usesDevice, cache, env });
    const child = new Child<Offered, Event>({ label, onEvent, ...start });
    const writable = cache ? [folder, cache] : [folder];
    void watchUse(child.pid, writable, child.exited).then(
      (limit) => limit && child.kill(`passed its limit of ${limit}`),
    );
    this.#children.push(child);
    return child;
  }
}
