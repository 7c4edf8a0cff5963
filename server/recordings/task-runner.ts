import { statSync } from 'node:fs';
import type { Progress } from '../../shared/api/jobs.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { App, Service } from '../app.ts';
import type { JobContext } from '../jobs/jobs.ts';
import { programPath } from '../paths.ts';
import type { InputOf, OutputOf } from '../process/calls.ts';
import { Child } from '../process/child.ts';
import type { Tasks } from './tasks.ts';

/** Reading this much takes less time than starting a process does. */
const SMALL_BYTES = 2 ** 20;
const MAX_PROCESSES = 8;
const DEADLINE_MS = 3_600_000;

/** Runs tasks on large files and on uploads in processes of their own, where they hold nobody up and can be cancelled. */
class TaskRunner {
  readonly #app: App;
  readonly #children = new Set<Child<Tasks, Progress>>();

  constructor(app: App) {
    this.#app = app;
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: InputOf<Tasks[Name]> & { file: string; candidate?: string },
    { signal, report }: Partial<JobContext> = {},
  ): Promise<OutputOf<Tasks[Name]>> {
    const files = [input.file, input.candidate ?? input.file];
    if (name !== 'adopt' && files.every((file) => statSync(file).size < SMALL_BYTES)) {
      const { tasks } = await import('./tasks.ts');
      return tasks()[name](input as never) as OutputOf<Tasks[Name]>;
    }
    if (this.#children.size >= MAX_PROCESSES) {
      throw new ZescopeError('limit', `The server is already reading ${MAX_PROCESSES} large files. Try again shortly.`);
    }
    const child = new Child<Tasks, Progress>({
      label: 'The process that reads recordings',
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

  close(): void {
    for (const child of this.#children) child.kill();
  }
}

export const taskRunner: Service<TaskRunner> = (app) => new TaskRunner(app);
