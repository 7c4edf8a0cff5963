import { addLaunches, planTrace } from '../../../shared/api/tracing.ts';
import { recorder } from './recorder.ts';
import { route, type Route } from '../../app/route.ts';
import { planProgram } from '../../tracing/plan.ts';

export const tracingRoutes: Route[] = [
  route(planTrace, (request, { app }) => planProgram(app, request)),
  route(addLaunches, async ({ id, ...batch }, { app, user }) => ({
    recording: await app.get(recorder).addLaunches(id, batch, user),
  })),
];
