import { compileIsa, listIsaTargets, measureRoofline, modelMix } from '../../shared/api/mix.ts';
import { listMachineCode } from '../isa/compile-isa.ts';
import { isaTargets } from '../isa/targets.ts';
import { jobs } from '../jobs/jobs.ts';
import { route, type Route } from '../route.ts';
import { modelInstructionMix } from './model-mix.ts';
import { drawRoofline } from './roofline.ts';

export const mixRoutes: Route[] = [
  route(modelMix, (request, { app, user }) =>
    app.get(jobs).start('mix', user, (job) => modelInstructionMix(app, request, job)),
  ),
  route(measureRoofline, (request, { app, user }) =>
    app.get(jobs).start('roofline', user, (job) => drawRoofline(app, request, { ...job, user, purpose: 'a roofline' })),
  ),
  route(listIsaTargets, async (_, { app }) => ({ targets: await app.get(isaTargets)() })),
  route(compileIsa, (request, { app, user }) =>
    app.get(jobs).start('isa', user, (job) => listMachineCode(app, request, job)),
  ),
];
