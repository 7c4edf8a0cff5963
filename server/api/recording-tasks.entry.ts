// Does one long task on a recording, away from the process that serves viewers.
import type { Progress } from '../../shared/api/jobs.ts';
import { Parent } from '../system/process/parent.ts';
import { tasks } from './tasks.ts';

const parent = new Parent<Progress>();
parent.serve(tasks((progress) => parent.emit(progress)));
