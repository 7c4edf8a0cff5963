import { analyseThreads } from '../../../shared/threads/summary.ts';
import { task } from '../../app/task-runner.ts';

export const analysisTask = task('analyse', (input: Parameters<typeof analyseThreads>) => analyseThreads(...input));
