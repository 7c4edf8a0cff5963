import type { App } from '../app/app.ts';
import { runKeeper } from '../kernels/keepers.ts';
import { library } from './library.ts';
import { taskRunner } from '../app/task-runner.ts';
import { saveRunTask } from './tasks.ts';

/** What a server does unasked when it starts. */
export function startRecordings(app: App): Promise<void> {
  const recordings = app.get(library);
  recordings.tidy();
  app.get(runKeeper).keep = async ({ user, ...run }) => {
    const { id, file } = recordings.reserve();
    await app.get(taskRunner).run(saveRunTask, [file, run, { owner: user.name, prunable: true }]);
    recordings.pruneRuns(id);
    return recordings.added(id).id;
  };
  return Promise.resolve();
}
