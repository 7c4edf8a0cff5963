import { slowInEveryOrder, suspectsIn } from '../../../shared/threads/reordering.ts';
import { analyseThreads } from '../../../shared/threads/summary.ts';
import { task } from '../../app/task-runner.ts';

export const analysisTask = task('analyse', (input: Parameters<typeof analyseThreads>) => analyseThreads(...input));

export const suspectsTask = task('suspects', (input: Parameters<typeof suspectsIn>) => suspectsIn(...input));

export const stillSlowTask = task('still-slow', (input: Parameters<typeof slowInEveryOrder>) =>
  slowInEveryOrder(...input),
);
