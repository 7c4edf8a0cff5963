import { pauseTrace } from '../../../shared/api/recordings.ts';
import { addLaunches, addModule, planTrace } from '../../../shared/api/tracing.ts';
import { recorder } from './recorder.ts';
import { route, type Route } from '../../app/route.ts';
import { planProgram } from '../../tracing/plan.ts';

export const tracingRoutes: Route[] = [
  route(planTrace, (request, { app }) => planProgram(app, request)),
  route(addLaunches, ({ id, ...batch }, { app, user }) => app.get(recorder).addLaunches(id, batch, user)),
  route(addModule, ({ id, ...module }, { app, user }) =>
    app
      .get(recorder)
      .addModule(id, module, user)
      .then(() => ({})),
  ),
  route(pauseTrace, ({ id, paused }, { app, user }) => (app.get(recorder).pauseTrace(id, paused, user), {})),
];
