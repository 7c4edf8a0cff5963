import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import os from 'node:os';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { CHANNEL_FD, type InputOf, type Methods, type OutputOf, type Reply, type ReplyError } from './calls.ts';
import { readFrames, writeFrame } from './frame-stream.ts';
import { killGroup } from './kill-group.ts';

const OUTPUT_TAIL_CHARACTERS = 16_384;
const CLOSE_GRACE_MS = 5000;
const SILENCE_STEP_MS = 250;

export interface ChildOptions<Event> {
  /** For messages, such as "The kernel runner". */
  label: string;
  command: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** From `openMailbox`. */
  mailbox?: number;
  onEvent?: (event: Event) => void;
}

export interface Exit {
  /** Such as "crashed (SIGSEGV)". */
  description: string;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
}

/** A call fails with this when the process ends before answering. */
export class ChildExitError extends ZescopeError {
  constructor(
    label: string,
    readonly exit: Exit,
  ) {
    super('environment', `${label} ${exit.description}.`);
  }
}

/** The sandbox reports the signal that ended its process as a shell does. */
export function signalOfExitCode(code: number | null): NodeJS.Signals | null {
  const named = Object.entries(os.constants.signals).find(([, number]) => code === 128 + number);
  return (named?.[0] as NodeJS.Signals | undefined) ?? null;
}

/** A child may be running a user's code, so its error is believed only as far as it is well formed. */
function errorFrom({ kind, message, fix, details, code, call }: ReplyError): ZescopeError {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string' ? value.slice(0, OUTPUT_TAIL_CHARACTERS) : undefined;
  const believed =
    kind === 'input' || kind === 'limit' || kind === 'not-found' || kind === 'denied' || kind === 'conflict';
  const error = new ZescopeError(believed ? kind : 'environment', text(message) ?? 'It failed.', {
    fix: text(fix),
    details,
  });
  return Object.assign(error, { code: text(code), call: text(call) });
}

/** A process of ours that loads a driver or runs a user's code, and so may crash or hang at any call. */
export class Child<Offered extends Methods<Offered>, Event = never> {
  readonly exited: Promise<Exit>;
  readonly #label: string;
  readonly #process: ChildProcess;
  readonly #channel: Socket;
  readonly #pending = new Map<number, { resolve: (output: unknown) => void; reject: (error: Error) => void }>();
  #ended!: (exit: Exit) => void;
  #nextId = 0;
  #output = '';
  #exit?: Exit;

  constructor({ label, command, env, cwd, mailbox, onEvent }: ChildOptions<Event>) {
    this.#label = label;
    this.exited = new Promise((resolve) => (this.#ended = resolve));
    // The owner's token is no business of a driver or a kernel, and Node takes long to read certificates.
    const { ZESCOPE_TOKEN, NODE_EXTRA_CA_CERTS, ...inherited } = env;
    // Its own process group, so that the compilers it started die with it.
    this.#process = spawn(command[0], command.slice(1), {
      env: inherited,
      cwd,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', ...(mailbox === undefined ? [] : [mailbox])],
      detached: true,
    });
    this.#channel = this.#process.stdio[CHANNEL_FD] as Socket;
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.#output = (this.#output + text).slice(-OUTPUT_TAIL_CHARACTERS);
      });
    }
    readFrames(this.#channel, (message) => this.#receive(message as Reply, onEvent));
    this.#channel.on('error', (error: NodeJS.ErrnoException) => {
      // A broken pipe means that it is exiting, and its exit says why.
      if (!error.syscall) this.kill('sent a malformed message');
    });
    this.#process.on('error', (error) => this.#end(`could not start (${error.message})`));
    this.#process.on('exit', () => killGroup(this.#process));
    this.#process.on('close', (code, ownSignal) => {
      const signal = ownSignal ?? signalOfExitCode(code);
      this.#end(
        signal ? `${signal === 'SIGKILL' ? 'was killed' : 'crashed'} (${signal})` : `exited with code ${code}`,
        signal,
      );
    });
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  /** The end of what it has printed so far. */
  get output(): string {
    return this.#output;
  }

  /** A call that outlives its deadline or is aborted kills the process: nothing else stops a driver or a kernel. */
  async call<Name extends keyof Offered & string>(
    method: Name,
    input: InputOf<Offered[Name]>,
    { deadlineMs, signal }: { deadlineMs: number; signal?: AbortSignal },
  ): Promise<OutputOf<Offered[Name]>> {
    signal?.throwIfAborted();
    if (this.#exit) throw new ChildExitError(this.#label, this.#exit);
    const id = this.#nextId++;
    const late = (): void => {
      if (this.#pending.has(id)) this.kill(`did not finish "${method}" within ${deadlineMs / 1000} s`, true);
    };
    // If it was we who were busy, the answer is waiting in the pipe, and is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(late), deadlineMs);
    const abort = (): void => this.kill('was cancelled');
    signal?.addEventListener('abort', abort);
    try {
      return (await new Promise<unknown>((resolve, reject) => {
        this.#pending.set(id, { resolve, reject });
        writeFrame(this.#channel, { id, method, input });
      })) as OutputOf<Offered[Name]>;
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      this.#pending.delete(id);
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Does not wait: a process stuck in a driver can outlast even SIGKILL. */
  kill(description = 'was stopped', timedOut = false): void {
    if (this.#exit) return;
    killGroup(this.#process);
    this.#end(description, 'SIGKILL', timedOut);
    for (const stream of this.#process.stdio) stream?.destroy();
    this.#process.unref();
  }

  /** From now on, it is killed when it owes an answer or its exit and sends nothing for this long. */
  limitSilence(limitMs: number): void {
    let [silentMs, heardBytes] = [0, 0];
    // Counted in steps, so that time in which we were too busy to listen is not held against it.
    const timer = setInterval(() => {
      const { bytesRead, writableEnded } = this.#channel;
      const isOwing = this.#pending.size > 0 || writableEnded;
      silentMs = isOwing && bytesRead === heardBytes ? silentMs + SILENCE_STEP_MS : 0;
      heardBytes = bytesRead;
      if (silentMs >= limitMs) this.kill(`did not answer for ${limitMs / 1000} s`, true);
    }, SILENCE_STEP_MS).unref();
    void this.exited.then(() => clearInterval(timer));
  }

  /** Hangs up, which lets it clean up and exit. */
  async close(): Promise<void> {
    this.#channel.end();
    const timer = setTimeout(() => this.kill(), CLOSE_GRACE_MS);
    await this.exited;
    clearTimeout(timer);
  }

  #receive(reply: Reply, onEvent?: (event: Event) => void): void {
    if (typeof reply !== 'object' || reply === null) return this.kill('sent a malformed message');
    if ('event' in reply) {
      try {
        return onEvent?.(reply.event as Event);
      } catch (error) {
        // The failure is ours, so callers get it as it is, and not as the child's exit.
        for (const { reject } of this.#pending.values()) reject(error as Error);
        return this.kill(`was stopped by a fault in zescope (${messageOf(error)})`);
      }
    }
    const caller = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (reply.error) caller?.reject(errorFrom(reply.error));
    else caller?.resolve(reply.output);
  }

  #end(description: string, signal: NodeJS.Signals | null = null, timedOut = false): void {
    if (this.#exit) return;
    this.#exit = { description, signal, timedOut, output: this.#output };
    for (const { reject } of this.#pending.values()) reject(new ChildExitError(this.#label, this.#exit));
    this.#ended(this.#exit);
  }
}
