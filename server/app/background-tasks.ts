import { statSync } from 'node:fs';
import type { Progress } from '../../shared/api/jobs.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { frameParts } from '../../shared/protocol/frame.ts';
import type { App, Service } from './app.ts';
import type { JobContext } from './jobs.ts';
import { programPath } from '../system/paths.ts';
import type { InputOf, OutputOf } from '../system/process/calls.ts';
import { Child } from '../system/process/child.ts';
import { MAX_FRAME_BYTES } from '../system/process/frame-stream.ts';
import type { Tasks } from '../api/tasks.ts';

/** Reading this much takes less time than starting a process does. */
const SMALL_BYTES = 2 ** 20;
/** Analysing or compressing this much holds viewers up for about a tenth of a second. */
const BRIEF_BYTES = 16 * 2 ** 20;
const MAX_PROCESSES = 8;
const DEADLINE_MS = 3_600_000;

/** Runs tasks on large data and on uploads in processes of their own, where they hold nobody up and can be cancelled. */
class TaskRunner {
  readonly #app: App;
  readonly #children = new Set<Child<Tasks, Progress>>();

  constructor(app: App) {
    this.#app = app;
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: InputOf<Tasks[Name]> & { file: string; candidate?: string },
    job: Partial<JobContext> = {},
  ): Promise<OutputOf<Tasks[Name]>> {
    const files = [input.file, input.candidate ?? input.file];
    if (name !== 'adopt' && files.every((file) => statSync(file).size < SMALL_BYTES)) {
      const { tasks } = await import('../api/tasks.ts');
      return tasks()[name](input as never) as OutputOf<Tasks[Name]>;
    }
    if (this.#children.size >= MAX_PROCESSES) {
      throw new ZescopeError('limit', `The server is already reading ${MAX_PROCESSES} large files. Try again shortly.`);
    }
    return this.#runApart(name, input, job);
  }

  /** Calls the function that the task stands for, unless its arguments are so large that viewers would be held up. */
  async offload<Name extends 'analyseThreads' | 'saveRun'>(
    name: Name,
    work: (...input: InputOf<Tasks[Name]>) => ReturnType<Tasks[Name]>,
    input: InputOf<Tasks[Name]>,
    job: Partial<JobContext> = {},
  ): Promise<OutputOf<Tasks[Name]>> {
    const bytes = this.#app.config.mode === 'serve' ? sumOf(frameParts(input), ({ length }) => length) : 0;
    // What is too large to send is better late than lost.
    if (bytes > BRIEF_BYTES && bytes < MAX_FRAME_BYTES - BRIEF_BYTES) return this.#runApart(name, input, job);
    return work(...input) as OutputOf<Tasks[Name]>;
  }

  close(): void {
    for (const child of this.#children) child.kill();
  }

  async #runApart<Name extends keyof Tasks>(
    name: Name,
    input: InputOf<Tasks[Name]>,
    { signal, report }: Partial<JobContext>,
  ): Promise<OutputOf<Tasks[Name]>> {
    const child = new Child<Tasks, Progress>({
      label: 'The process that works on large data',
      command: [process.execPath, programPath('recording-tasks')],
      env: this.#app.config.env,
      onEvent: report,
    });
    this.#children.add(child);
    try {
      return await child.call(name, input, { deadlineMs: DEADLINE_MS, signal });
    } finally {
      this.#children.delete(child);
      child.kill();
    }
  }
}

export const taskRunner: Service<TaskRunner> = (app) => new TaskRunner(app);
