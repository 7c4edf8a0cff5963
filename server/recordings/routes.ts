import * as api from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { KernelRun } from '../../shared/recordings/recording.ts';
import { checkOwner } from '../app/caller.ts';
import { route, type Route } from '../app/route.ts';
import { library } from './library.ts';
import { recorder } from './recorder/recorder.ts';
import { taskRunner } from '../app/task-runner.ts';
import { kernelsTask, sheetTask, summaryTask } from './tasks.ts';
import { download, exported, receive } from './transfer.ts';

function required<Part>(part: Part | undefined, what: string): Part {
  if (part === undefined) throw new ZescopeError('not-found', `The recording has no ${what}.`);
  return part;
}

export const recordingRoutes: Route[] = [
  route(api.listRecordings, ({ search }, { app }) => app.get(library).list(search)),
  route(api.getRecording, ({ id }, { app }) => app.get(library).details(id)),
  route(api.renameRecording, ({ id, name }, { app, user }) => app.get(library).rename(id, name, user)),
  route(api.restoreRecording, ({ id }, { app, user }) => app.get(library).restore(id, user)),
  route(api.deleteRecording, ({ id }, { app, user }) => {
    app.get(library).delete(id, user);
    return { id };
  }),
  route(api.addNote, ({ id, ...note }, { app, user }) => app.get(library).addNote(id, { ...note, author: user.name })),
  route(api.deleteNote, ({ id, note }, { app, user }) => app.get(library).deleteNote(id, note, user)),

  route(api.startRecording, (request, { app, user }) => app.get(recorder).start(request, user.name)),
  route(api.stopRecording, ({ id, ...end }, { app, user }) => {
    const { owner, kind, sample } = app.get(library).info(id);
    checkOwner(owner, user);
    return app.get(recorder).stop(id, kind === 'live' && !sample ? end : {});
  }),
  route(api.saveLiveRange, (range, { app, user }) => app.get(recorder).saveRange({ ...range, owner: user.name })),

  route(api.uploadRecording, ({ name }, call) => receive(name, call)),
  route(api.downloadRecording, ({ id }, call) => download(id, call)),
  route(api.exportRecording, exported),

  route(api.getRecordedRun, ({ id }, { app }) =>
    app.get(library).read(id, (file): KernelRun => {
      const { result, launch } = required(file.run(), 'kernel run');
      return { result: { ...result, tables: file.threadTables() }, launch };
    }),
  ),
  route(api.getRecordedThreads, ({ id }, { app }) =>
    app.get(library).read(id, (file) => {
      const { context, findings } = file.run()?.result ?? {};
      return { table: required(file.threads(), 'thread table'), context, findings };
    }),
  ),
  route(api.getThreadOverview, ({ id }, { app }) =>
    app.get(library).read(id, (file) => ({ overview: file.threadOverview() ?? null })),
  ),
  route(api.getSummary, ({ id, ...range }, { app, signal }) =>
    app.get(taskRunner).run(summaryTask, { ...range, file: app.get(library).pathOf(id) }, { signal }),
  ),
  route(api.getKernelCounters, ({ id, ...range }, { app, signal }) =>
    app.get(taskRunner).run(kernelsTask, { ...range, file: app.get(library).pathOf(id) }, { signal }),
  ),
  route(api.getSheet, (query, { app, signal }) =>
    app.get(taskRunner).run(sheetTask, { ...query, file: app.get(library).pathOf(query.id) }, { signal }),
  ),
];
