import { compareRecordings } from '../../shared/api/compare.ts';
import { library } from '../recordings/library.ts';
import { taskRunner } from '../recordings/task-runner.ts';
import { route, type Route } from '../route.ts';

export const compareRoutes: Route[] = [
  route(compareRecordings, ({ base, candidate, threshold }, { app, signal }) => {
    const files = {
      file: app.get(library).finishedPathOf(base),
      candidate: app.get(library).finishedPathOf(candidate),
    };
    return app.get(taskRunner).run('compare', { ...files, threshold }, { signal });
  }),
];
