import * as api from '../../../shared/api/mix.ts';
import { jobs } from '../../app/jobs.ts';
import { listTargets } from '../ocloc/targets.ts';
import { Workspace } from '../process/workspace.ts';
import { route, type Route } from '../../app/route.ts';
import { compileIsa } from './compile-isa.ts';

export const isaRoutes: Route[] = [
  route(api.listIsaTargets, async (_, call) => ({ targets: await Workspace.use(call, listTargets) })),
  route(api.compileIsa, (request, { app, user }) =>
    app.get(jobs).start('isa', user, (job) => compileIsa(request, { ...job, app, user })),
  ),
];
