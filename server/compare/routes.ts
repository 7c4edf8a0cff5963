import { compareLaunches, compareRecordings } from '../../shared/api/compare.ts';
import { jobs } from '../app/jobs.ts';
import { withDevice } from '../kernels/run/session.ts';
import { library } from '../recordings/library.ts';
import { taskRunner } from '../app/task-runner.ts';
import { route, type Route } from '../app/route.ts';
import { gateLaunches } from './launches.ts';
import { compareTask } from './recordings.ts';

export const compareRoutes: Route[] = [
  route(compareRecordings, ({ base, candidate, threshold }, { app, signal }) => {
    const files = {
      file: app.get(library).finishedPathOf(base),
      candidate: app.get(library).finishedPathOf(candidate),
    };
    return app.get(taskRunner).run(compareTask, { ...files, threshold }, { signal });
  }),
  route(compareLaunches, (request, { app, user }) =>
    app
      .get(jobs)
      .start('compare', user, (context) =>
        withDevice(app, request, { ...context, user, purpose: 'a comparison' }, (session) =>
          gateLaunches(session, request),
        ),
      ),
  ),
];
