// Does long tasks, one at a time, away from the process that serves viewers.
import type { Progress } from '../../shared/api/jobs.ts';
import { compareTask } from '../compare/recordings.ts';
import { installedTask } from '../diagnostics/doctor/tools.ts';
import * as threadTasks from '../kernels/run/analysis-task.ts';
import { liveActivityTask, liveExplanationTask } from '../live/trace-tasks.ts';
import * as recordingTasks from '../recordings/tasks.ts';
import { Parent } from '../system/process/parent.ts';
import { longBodyTask } from './http/json-body.ts';

const tasks = [
  ...Object.values(recordingTasks),
  ...Object.values(threadTasks),
  compareTask,
  longBodyTask,
  liveExplanationTask,
  liveActivityTask,
  installedTask,
];

const parent = new Parent<Progress>();
const job = { report: (progress: Progress) => parent.emit(progress) };
parent.serve(Object.fromEntries(tasks.map(({ name, work }) => [name, (input: never) => work(input, job)])));
