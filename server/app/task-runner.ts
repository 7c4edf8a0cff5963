import PQueue from 'p-queue';
import type { Progress } from '../../shared/api/jobs.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { frameParts } from '../../shared/protocol/frame.ts';
import { programPath } from '../system/paths.ts';
import { Child } from '../system/process/child.ts';
import { MAX_FRAME_BYTES } from '../system/process/frame-stream.ts';
import type { App, Service } from './app.ts';
import type { JobContext } from './jobs.ts';

/** Analysing this much holds viewers up for about a tenth of a second. */
const BRIEF_BYTES = 16 * 2 ** 20;
const MAX_PROCESSES = 8;
const DEADLINE_MS = 3_600_000;
const IDLE_MS = 60_000;
/** A page that follows a trace asks for its activity and its explanation at once, again and again. */
const MAX_IDLE = 2;

/** Work that takes as long as its file or table is large. `server/api/tasks.entry.ts` lists them all. */
export interface Task<Input, Output> {
  name: string;
  work: (input: Input, job: Partial<JobContext>) => Output | Promise<Output>;
}

export const task = <Input, Output>(name: string, work: Task<Input, Output>['work']): Task<Input, Output> => ({
  name,
  work,
});

const bytesOf = (input: unknown): number => sumOf(frameParts(input), ({ length }) => length);

interface TaskProcess {
  child: Child<Record<string, (input: unknown) => unknown>, Progress>;
  report?: JobContext['report'];
  hasExited?: boolean;
  retirement?: NodeJS.Timeout;
}

/** Runs tasks in other processes, where they hold nobody up and can be cancelled. */
class TaskRunner {
  readonly #app: App;
  readonly #queue = new PQueue({ concurrency: MAX_PROCESSES });
  readonly #closing = new AbortController();
  /** Most tasks are shorter than the start of a process, so the last ones to finish wait for the next. */
  readonly #idle: TaskProcess[] = [];

  constructor(app: App) {
    this.#app = app;
  }

  async run<Input, Output>(
    { name, work }: Task<Input, Output>,
    input: Input,
    job: Partial<JobContext> = {},
  ): Promise<Output> {
    // A kernel run can be too large to send, and is then better late than lost.
    if (bytesOf(input) > MAX_FRAME_BYTES - BRIEF_BYTES) return work(input, job);
    const signal = AbortSignal.any([this.#closing.signal, job.signal ?? this.#closing.signal]);
    const call = async (): Promise<Output> => {
      const taken = this.#take();
      taken.report = job.report;
      try {
        return (await taken.child.call(name, input, { deadlineMs: DEADLINE_MS, signal })) as Output;
      } finally {
        this.#rest(taken);
      }
    };
    return this.#queue.add(call, { signal });
  }

  /** For a task whose data is all in its input: it runs here, unless that is so large that viewers would be held up. */
  async compute<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    job: Partial<JobContext> = {},
  ): Promise<Output> {
    const isLong = this.#app.config.mode === 'serve' && bytesOf(input) > BRIEF_BYTES;
    return isLong ? this.run(task, input, job) : task.work(input, job);
  }

  close(): void {
    this.#closing.abort();
    for (const { child } of this.#idle) child.kill();
  }

  #take(): TaskProcess {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      clearTimeout(idle.retirement);
      if (!idle.hasExited) return idle;
    }
    const started: TaskProcess = {
      child: new Child({
        label: 'The process that works on large data',
        command: [process.execPath, programPath('tasks')],
        env: this.#app.config.env,
        onEvent: (progress) => started.report?.(progress),
      }),
    };
    void started.child.exited.then(() => (started.hasExited = true));
    return started;
  }

  #rest(finished: TaskProcess): void {
    if (this.#idle.push(finished) > MAX_IDLE) this.#idle.shift()!.child.kill();
    finished.retirement = setTimeout(() => finished.child.kill(), IDLE_MS).unref();
  }
}

export const taskRunner: Service<TaskRunner> = (app) => new TaskRunner(app);
