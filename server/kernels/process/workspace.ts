import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { mkdir, open, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { makeScratchFolder } from '../../system/scratch-folder.ts';
import type { Methods } from '../../system/process/calls.ts';
import { signalOfExitCode, type Child } from '../../system/process/child.ts';
import { killGroup } from '../../system/process/kill-group.ts';
import { tidyCache } from '../../app/sandbox/cache.ts';
import { watchUse } from '../../app/sandbox/watchdog.ts';
import { cachedAnswer } from './compiler-cache.ts';
import { confine, removeJobFolder, type JobProgram, type ProcessOptions, type Requester } from './confine.ts';

const TOOL_DEADLINE_MS = 120_000;
const MAX_TOOL_OUTPUT_BYTES = 64 * 2 ** 20;

export interface ToolResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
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
  readonly #programs: Pick<JobProgram<never>, 'cache' | 'end'>[] = [];

  readonly #requester: Requester;
  readonly folder = makeScratchFolder('job');
  /** Where tools are looked for. */
  readonly env: NodeJS.ProcessEnv;

  private constructor(requester: Requester) {
    this.#requester = requester;
    this.env = requester.app.config.env;
  }

  /** Afterwards its processes are ended and its folder is removed. */
  static async use<Result>(requester: Requester, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const workspace = new Workspace(requester);
    try {
      return await work(workspace);
    } finally {
      await Promise.all([
        ...workspace.#programs.map(({ end }) => end()),
        removeJobFolder(requester.app, workspace.folder),
      ]);
      for (const { cache } of workspace.#programs) if (cache) tidyCache(cache);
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
    { deadlineMs = TOOL_DEADLINE_MS, ...options }: ProcessOptions & { deadlineMs?: number } = {},
  ): Promise<ToolResult> {
    const { signal } = this.#requester;
    const start = await confine(this.#requester, command, { ...options, folder: this.folder });
    signal?.throwIfAborted();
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
    signal?.addEventListener('abort', cancel);
    const closed = once(child, 'close');
    void watchUse(child.pid, [this.folder], closed).then((limit) => limit && exceeded(limit)());
    await closed.catch((error: unknown) => {
      failure = new ZescopeError('environment', `${tool} could not start: ${messageOf(error)}`);
    });
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    if (failure) throw failure;
    return { code: signalOfExitCode(child.exitCode) ? null : child.exitCode, stdout: stdout(), stderr: stderr() };
  }

  /** What `compiler` told this user before about these inputs, or else what `ask` gives. */
  cached<Answer extends { failed: boolean }>(
    compiler: string | undefined,
    inputs: unknown,
    ask: () => Promise<Answer>,
  ): Promise<Answer> {
    return cachedAnswer(this.#requester, compiler, inputs, ask);
  }

  /** From now on the program is held to the job's limits, and ends with it. */
  adopt<Offered extends Methods<Offered>, Event>(program: JobProgram<Offered, Event>): Child<Offered, Event> {
    const { child, folder, cache } = program;
    this.#programs.push(program);
    void watchUse(child.pid, cache ? [folder, cache] : [folder], child.exited).then(
      (limit) => limit && child.kill(`passed its limit of ${limit}`),
    );
    return child;
  }
}
