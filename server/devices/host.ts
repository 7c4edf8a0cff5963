import { EventEmitter } from 'node:events';
import { closeSync } from 'node:fs';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import type { App } from '../app/app.ts';
import { nowNs } from '../system/clock.ts';
import { programPath } from '../system/paths.ts';
import type { InputOf, Methods, OutputOf } from '../system/process/calls.ts';
import { Child } from '../system/process/child.ts';
import { openMailbox } from '../system/process/mailbox.ts';

const DEFAULT_DEADLINE_MS = 20_000;
const HEARTBEAT_MS = 2000;
/** While zescope stops, a host that is silent for this long is taken to hang. */
const STOPPING_SILENCE_MS = 2500;
/** A host is back within 5 s of each of several failures in a row. One that goes on failing is tried seldom. */
const RESTART_DELAYS_MS = [100, 500, 1000, 2000, 3000, 3000, 3000, 3000, 3000, 3000, 30_000];
/** After running this long a host counts as healthy, and its next restart is prompt again. */
const HEALTHY_MS = 10_000;
/** A host keeps nothing, and V8 would let its young heap grow to 32 MB. */
const SMALL_HEAP = '--max-semi-space-size=1';

/** Every host has `ping`, which throws if one of its threads is stuck in the driver or its device is lost. */
export interface HostMethods {
  ping: (input: null) => unknown;
}

export interface HostOptions {
  label: string;
  /** The name of its `NAME.entry.ts`. */
  program: string;
  /** Asked at each start: a driver reads its settings once, so changing them takes a new process. */
  env: () => NodeJS.ProcessEnv | Promise<NodeJS.ProcessEnv>;
  app: App;
  /** How long any call may take, unless it says otherwise. */
  deadlineMs?: number;
  /** Whether each of its processes gets a mailbox, which comes with its events. */
  hasMailbox?: boolean;
}

export interface Outage {
  /** When it was last known to work. */
  sinceNs: bigint;
  message: string;
}

interface HostEvents<Event> {
  event: [event: Event, mailbox?: number];
  down: [Outage];
  /** A fresh process answers. Its owner restores what was running, and marks the gap. */
  restarted: [Outage];
}

/** Keeps a process that holds a driver alive. It starts at the first call. */
export class DeviceHost<Offered extends Methods<Offered> & HostMethods, Event = never> extends EventEmitter<
  HostEvents<Event>
> {
  readonly #options: HostOptions;
  #current?: Promise<Child<Offered, Event>>;
  #outage?: Outage;
  #failures = 0;
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(options: HostOptions) {
    super();
    this.#options = options;
  }

  async call<Name extends keyof Offered & string>(
    method: Name,
    input: InputOf<Offered[Name]>,
    deadlineMs = this.#options.deadlineMs ?? DEFAULT_DEADLINE_MS,
  ): Promise<OutputOf<Offered[Name]>> {
    if (this.#closed) throw new ZescopeError('environment', `${this.#options.label} has been shut down.`);
    const child = await (this.#current ??= this.#start());
    return child.call(method, input, { deadlineMs });
  }

  async pid(): Promise<number | undefined> {
    return (await this.#current)?.pid;
  }

  /** Ends the process in good order. The next call starts another, with `env` asked afresh. */
  async stop(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    clearTimeout(this.#timer);
    await (await current?.catch(() => undefined))?.close();
  }

  /** Replaces a running process as if it had died, so that its owner restores what it was doing. */
  async restart(description: string): Promise<void> {
    const child = await this.#current?.catch(() => undefined);
    child?.kill(description);
    await child?.exited;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.stop();
  }

  #start(): Promise<Child<Offered, Event>> {
    const { label, program, env, app, hasMailbox } = this.#options;
    clearTimeout(this.#timer);
    const starting: Promise<Child<Offered, Event>> = Promise.resolve(env()).then((environment) => {
      const mailbox = hasMailbox ? openMailbox() : undefined;
      const child = new Child<Offered, Event>({
        label,
        command: [process.execPath, SMALL_HEAP, programPath(program)],
        env: environment,
        mailbox,
        onEvent: (event) => {
          try {
            this.emit('event', event, mailbox);
          } catch (err) {
            // A restart would not fix our own fault, and would cost every stream a gap.
            app.log.error({ err }, 'Handling the data of a device host failed');
          }
        },
      });
      if (mailbox !== undefined) void child.exited.then(() => closeSync(mailbox));
      void this.#supervise(child, () => this.#current === starting);
      return child;
    });
    return starting;
  }

  async #supervise(child: Child<Offered, Event>, isCurrent: () => boolean): Promise<void> {
    const { label, app, deadlineMs = DEFAULT_DEADLINE_MS } = this.#options;
    const { log } = app;
    const { signal: stopping } = app.stopping;
    const hurry = (): void => child.limitSilence(STOPPING_SILENCE_MS);
    if (stopping.aborted) hurry();
    else stopping.addEventListener('abort', hurry);
    const startedMs = performance.now();
    let aliveNs = nowNs();
    let heartbeat: NodeJS.Timeout | undefined;

    const ping = async (): Promise<void> => {
      try {
        await child.call('ping', null as InputOf<Offered['ping']>, { deadlineMs });
      } catch (error) {
        if (isCurrent()) child.kill(`failed: ${messageOf(error).replace(/\.$/, '')}`);
        return;
      }
      aliveNs = nowNs();
      heartbeat = setTimeout(() => void ping(), HEARTBEAT_MS).unref();
      const outage = this.#outage;
      if (!outage || !isCurrent()) return;
      this.#outage = undefined;
      log.info(`${label} is back`);
      this.emit('restarted', outage);
    };
    void ping();

    const exit = await child.exited;
    clearTimeout(heartbeat);
    stopping.removeEventListener('abort', hurry);
    if (!isCurrent()) return;
    this.#current = undefined;
    if (!this.#outage) {
      this.#outage = { sinceNs: aliveNs, message: `${label} ${exit.description}` };
      log.warn({ output: exit.output }, this.#outage.message);
      this.emit('down', this.#outage);
    }
    if (stopping.aborted) return;
    if (performance.now() - startedMs > HEALTHY_MS) this.#failures = 0;
    const delayMs = RESTART_DELAYS_MS[Math.min(this.#failures++, RESTART_DELAYS_MS.length - 1)];
    this.#timer = setTimeout(() => void (this.#current ??= this.#start()), delayMs);
  }
}
