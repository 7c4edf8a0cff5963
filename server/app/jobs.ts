import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Logger } from 'pino';
import type { User } from '../../shared/protocol/endpoint.ts';
import type { Job, Progress } from '../../shared/api/jobs.ts';
import { ZescopeError, errorBody } from '../../shared/base/errors.ts';
import { jobLimits } from '../../shared/base/limits.ts';
import type { Service } from './app.ts';
import { checkOwner } from './users.ts';

const MAX_WAIT_MS = 20_000;

export interface JobContext {
  signal: AbortSignal;
  report: (progress: Progress) => void;
}

interface Entry {
  job: Job;
  abort: AbortController;
  finished: Promise<void>;
  previewRevision?: number;
}

/** Long work that a caller can follow and cancel. */
class Jobs {
  readonly #entries = new Map<string, Entry>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #finished: string[] = [];
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  start<Result>(
    kind: string,
    user: User,
    work: (context: JobContext, preview: (result: Result) => void) => Promise<Result>,
  ): Job<Result> {
    this.#checkRoomFor(user);
    const id = randomUUID();
    const job: Job<Result> = {
      id,
      kind,
      owner: user.name,
      state: 'running',
      revision: 0,
      progress: { message: 'Starting' },
    };
    const abort = new AbortController();
    const update = (change: Partial<Job<Result>>): void => {
      Object.assign(job, change, { revision: job.revision + 1 });
      this.#changes.emit(id);
    };
    const preview = (result: Result): void => {
      this.#entry(id).previewRevision = job.revision + 1;
      update({ preview: result });
    };
    const finished = Promise.resolve()
      .then(() => work({ signal: abort.signal, report: (progress) => update({ progress }) }, preview))
      .finally(() => delete job.preview)
      .then(
        (result) => update({ state: 'done', result }),
        (failure: unknown) => {
          const error = errorBody(abort.signal.aborted ? abort.signal.reason : failure);
          if (error.kind === 'internal') this.#log.error({ err: failure, kind }, 'A job failed');
          update({ state: error.kind === 'cancelled' ? 'cancelled' : 'failed', error });
        },
      )
      .then(() => this.#retire(id));
    this.#entries.set(id, { job, abort, finished });
    return { ...job };
  }

  async read(id: string, afterRevision?: number): Promise<Job> {
    const entry = this.#entry(id);
    const { job } = entry;
    if (job.state === 'running' && afterRevision !== undefined && job.revision <= afterRevision) {
      // Running out of time is an answer too: the job as it stands.
      await once(this.#changes, id, { signal: AbortSignal.timeout(MAX_WAIT_MS) }).catch(() => {});
    }
    const { preview, ...rest } = job;
    return (entry.previewRevision ?? -1) > (afterRevision ?? -1) && preview ? { ...job } : rest;
  }

  async cancel(id: string, user: User): Promise<Job> {
    const { job, abort, finished } = this.#entry(id);
    checkOwner(job.owner, user, 'cancel this job');
    abort.abort(new ZescopeError('cancelled', 'Cancelled.'));
    await finished;
    return { ...job };
  }

  cancelWhere(chosen: (job: Job) => boolean, because: string): void {
    for (const { job, abort } of this.#running()) {
      if (chosen(job)) abort.abort(new ZescopeError('cancelled', because));
    }
  }

  /** Cancels the job that was given this signal, and waits for it to end. */
  async cancelBySignal(signal: AbortSignal, because = 'Cancelled.'): Promise<void> {
    const entry = [...this.#entries.values()].find(({ abort }) => abort.signal === signal);
    entry?.abort.abort(new ZescopeError('cancelled', because));
    await entry?.finished;
  }

  async close(): Promise<void> {
    this.cancelWhere(() => true, 'Cancelled: zescope is stopping.');
    await Promise.all(this.#running().map(({ finished }) => finished));
  }

  #running(): Entry[] {
    return [...this.#entries.values()].filter(({ job }) => job.state === 'running');
  }

  /** One user's backlog must leave room for the others. */
  #checkRoomFor({ name }: User): void {
    const running = this.#running();
    if (running.filter(({ job }) => job.owner === name).length >= jobLimits.unfinishedPerUser)
      throw new ZescopeError('limit', `A user is limited to ${jobLimits.unfinishedPerUser} unfinished jobs.`);
    if (running.length >= jobLimits.unfinished)
      throw new ZescopeError('limit', `A server is limited to ${jobLimits.unfinished} unfinished jobs.`);
  }

  #entry(id: string): Entry {
    const entry = this.#entries.get(id);
    if (entry) return entry;
    throw new ZescopeError(
      'not-found',
      'There is no such job. It may have ended long ago, or before the server restarted.',
    );
  }

  #retire(id: string): void {
    this.#finished.push(id);
    for (const old of this.#finished.splice(0, this.#finished.length - jobLimits.finishedKept))
      this.#entries.delete(old);
  }
}

export const jobs: Service<Jobs> = (app) => new Jobs(app.log);
