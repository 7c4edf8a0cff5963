import * as api from '../../shared/api/mix.ts';
import { jobs } from '../jobs/jobs.ts';
import { route, type Route } from '../route.ts';
import { compileIsa } from './compile-isa.ts';
import { isaTargets } from './targets.ts';

export const isaRoutes: Route[] = [
  route(api.listIsaTargets, async (_, { app }) => ({ targets: await app.get(isaTargets)() })),
  route(api.compileIsa, (request, { app, user }) =>
    app.get(jobs).start('isa', user, (job) => compileIsa(app, request, job)),
  ),
];
