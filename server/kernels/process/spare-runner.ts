// Starting a runner takes longer than timing a small kernel, and whoever has run one usually runs another.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App, Service } from '../../app/app.ts';
import type { User } from '../../../shared/protocol/endpoint.ts';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import type { JobProgram } from './confine.ts';
import { DRIVER_DEADLINE_MS, startRunner, type RunnerNeeds } from './runner-process.ts';
import type { Runner } from '../runner/runner.ts';

/** The last job's result is saved and drawn first, perhaps on the same cores. */
const DELAY_MS = 200;
const MAX_WAIT_MS = 300_000;

interface Spare {
  runner: JobProgram<Runner>;
  isSound: () => boolean;
}

const keyOf = (user: User, { kind, counters = false, linearSubGroups = false }: RunnerNeeds): string =>
  JSON.stringify([user.name, kind, counters, linearSubGroups]);

const inodeOf = (folder?: string): number | undefined =>
  folder === undefined ? undefined : statSync(folder, { throwIfNoEntry: false })?.ino;

/**
 * The one runner that waits for a job. It has run nobody's code and opened no GPU, and it serves only the user
 * whose compiler cache it was given.
 */
class SpareRunner {
  readonly #app: App;
  #waiting?: { key: string; spare: Promise<Spare | undefined>; timer: NodeJS.Timeout; delay: AbortController };
  #isClosed = false;

  constructor(app: App) {
    this.#app = app;
  }

  /** Starts one for the user's next job, in place of any other. */
  prepare(user: User, needs: RunnerNeeds): void {
    if (this.#app.config.mode === 'serve') this.#startAfter(DELAY_MS, user, needs);
  }

  /** A lone command has no next job, but can start its own job's runner while the devices are being listed. */
  startAhead(user: User, needs: RunnerNeeds): void {
    if (this.#app.config.mode !== 'serve') this.#startAfter(0, user, needs);
  }

  #startAfter(delayMs: number, user: User, needs: RunnerNeeds): void {
    if (this.#isClosed) return;
    void this.#discard();
    const delay = new AbortController();
    // The next job starts its own runner if this one fails, and reports why.
    const spare = sleep(delayMs, undefined, { signal: delay.signal })
      .then(() => this.#start(user, needs))
      .catch(() => undefined);
    const timer = setTimeout(() => void this.#discard(), MAX_WAIT_MS);
    this.#waiting = { key: keyOf(user, needs), spare, timer, delay };
  }

  /** The waiting runner if it suits the user, and else a new one. */
  async take(user: User, needs: RunnerNeeds): Promise<JobProgram<Runner>> {
    const suits = this.#waiting?.key === keyOf(user, needs);
    const spare = await this.#release();
    if (suits && spare?.isSound()) return spare.runner;
    await spare?.runner.end();
    return startRunner({ app: this.#app, user }, needs);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#discard();
  }

  async #start(user: User, needs: RunnerNeeds): Promise<Spare | undefined> {
    // Without a sandbox, whether a job may run at all is decided as its runner starts.
    if (!(await this.#app.get(sandbox)).wrap) return undefined;
    const runner = await startRunner({ app: this.#app, user }, needs);
    const cacheInode = inodeOf(runner.cache);
    let hasEnded = false;
    void runner.child.exited.then(() => (hasEnded = true));
    // This loads the drivers. A server leaves a GPU's alone, as it could keep the card awake or count as another user of it.
    if (needs.kind === 'cpu' || this.#app.config.mode !== 'serve')
      runner.child.call('devices', null, { deadlineMs: DRIVER_DEADLINE_MS }).catch(() => {});
    // A cache that was emptied meanwhile is another folder than the one in the sandbox.
    return { runner, isSound: () => !hasEnded && inodeOf(runner.cache) === cacheInode };
  }

  #release(): Promise<Spare | undefined> | undefined {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    clearTimeout(waiting?.timer);
    waiting?.delay.abort();
    return waiting?.spare;
  }

  async #discard(): Promise<void> {
    await (await this.#release())?.runner.end();
  }
}

export const spareRunner: Service<SpareRunner> = (app) => new SpareRunner(app);
