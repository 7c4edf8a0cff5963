import * as api from '../../../shared/api/mix.ts';
import { jobs } from '../../app/jobs.ts';
import { route, type Route } from '../../app/route.ts';
import { modelMix } from './model-mix.ts';
import { measureRoofline } from './roofline.ts';

export const mixRoutes: Route[] = [
  route(api.modelMix, (request, { app, user }) =>
    app.get(jobs).start('mix', user, (job) => modelMix(request, { ...job, app, user })),
  ),
  route(api.measureRoofline, (request, { app, user }) =>
    app
      .get(jobs)
      .start('roofline', user, (job) => measureRoofline(app, request, { ...job, user, purpose: 'a roofline' })),
  ),
];
