import { compareLaunches, compareRecordings } from '../../shared/api/compare.ts';
import { jobs } from '../app/jobs.ts';
import { withDevice } from '../kernels/run/session.ts';
import { library } from '../recordings/library.ts';
import { taskRunner } from '../app/task-runner.ts';
import { route, type Route } from '../app/route.ts';
import { gateLaunches } from './launches.ts';
import { compareTask } from './recordings.ts';

export const compareRoutes: Route[] = [
  route(compareRecordings, async ({ threshold, gate, ...ids }, { app, signal }) => {
    const recordings = app.get(library);
    for (const id of [ids.base, ids.candidate]) {
      await recordings.keep(id);
      recordings.finishedPathOf(id);
    }
    return recordings.withFile(ids.base, (file) =>
      recordings.withFile(ids.candidate, (candidate) =>
        app.get(taskRunner).run(compareTask, { file, candidate, threshold, gate }, { signal }),
      ),
    );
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
