import { cancelJob, getJob } from '../../shared/api/jobs.ts';
import { route, type Route } from './route.ts';
import { jobs } from './jobs.ts';

export const jobRoutes: Route[] = [
  route(getJob, ({ id, after }, { app }) => app.get(jobs).read(id, after)),
  route(cancelJob, ({ id }, { app, user }) => app.get(jobs).cancel(id, user)),
];
