import { startSelfCheck } from '../../../shared/api/self-check.ts';
import { jobs } from '../../app/jobs.ts';
import { route, type Route } from '../../app/route.ts';
import { selfCheck } from './self-check.ts';

export const selfCheckRoutes: Route[] = [
  route(startSelfCheck, (request, { app, user }) =>
    app.get(jobs).start('self-check', user, (job) => selfCheck(app, request, user, job)),
  ),
];
