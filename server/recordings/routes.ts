import { isWork } from '../../shared/model/sink.ts';
import * as api from '../../shared/api/recordings.ts';
import type { RecordingDetails } from '../../shared/recordings/recording.ts';
import { checkOwner } from '../app/users.ts';
import { route, type Call, type Route } from '../app/route.ts';
import { taskRunner, type Task } from '../app/task-runner.ts';
import { asFileBytes } from '../system/file-bytes.ts';
import { library } from './library.ts';
import { notes } from './notes.ts';
import { recorder } from './recorder/recorder.ts';
import { codeTask, kernelsTask, runTask, sheetTask, summaryTask, threadsTask } from './tasks.ts';
import { download, exported, receive } from './transfer.ts';

export function onFile<Input extends { id: string }, Output>(
  task: Task<NoInfer<Input> & { file: string }, Output>,
  input: Input,
  { app, signal }: Call,
): Promise<Output> {
  return app.get(library).withFile(input.id, (file) => app.get(taskRunner).run(task, { ...input, file }, { signal }));
}

async function details(id: string, { app }: Call): Promise<RecordingDetails> {
  await app.get(library).keep(id);
  return app.get(library).read(id, (recording) => ({
    ...app.get(library).info(id),
    notes: recording.notes(),
    sheets: recording.sheets(),
    hasThreads: recording.hasThreads(),
    hasCode: recording.hasCode(),
    hasTrace: recording.timeline.index().spanTracks.some(isWork),
  }));
}

export const recordingRoutes: Route[] = [
  route(api.listRecordings, ({ search }, { app }) => app.get(library).list(search)),
  route(api.getRecording, ({ id }, call) => details(id, call)),
  route(api.renameRecording, ({ id, name }, { app, user }) => app.get(library).rename(id, name, user)),
  route(api.keepRecording, ({ id }, { app }) =>
    app
      .get(library)
      .keep(id)
      .then(() => ({ id })),
  ),
  route(api.deleteRecording, ({ id }, { app, user }) =>
    app
      .get(library)
      .delete(id, user)
      .then(() => ({ id })),
  ),
  route(api.listTrash, ({ search }, { app }) => app.get(library).listTrash(search)),
  route(api.restoreRecording, ({ id }, { app, user }) => app.get(library).restore(id, user)),
  route(api.eraseRecording, ({ id }, { app, user }) => {
    app.get(library).erase(id, user);
    return { id };
  }),

  route(api.addNote, ({ id, ...note }, { app, user }) => app.get(notes).add(id, { ...note, author: user.name })),
  route(api.deleteNote, ({ id, note }, { app, user }) => app.get(notes).delete(id, note, user)),
  route(api.restoreNote, ({ id, note }, { app, user }) => app.get(notes).restore(id, note, user)),

  route(api.startRecording, (request, { app, user }) => app.get(recorder).start(request, user.name)),
  route(api.attendRecording, ({ id }, { app, user }) => {
    app.get(recorder).hearOf(id, user);
    return {};
  }),
  route(api.stopRecording, ({ id, ...end }, { app, user }) => {
    const { owner, kind, sample } = app.get(library).info(id);
    checkOwner(owner, user);
    return app.get(recorder).stop(id, kind === 'live' && !sample ? end : {});
  }),
  route(api.saveLiveRange, (range, { app, user }) => app.get(recorder).saveRange({ ...range, owner: user.name })),

  route(api.uploadRecording, ({ name }, call) => receive(name, call)),
  route(api.downloadRecording, ({ id }, call) => download(id, call)),
  route(api.exportRecording, exported),

  route(api.getRecordedRun, async (input, call) => {
    await call.app.get(library).keep(input.id);
    const { result, launch } = await onFile(runTask, input, call);
    const files = Object.entries(launch.data).map(([name, file]): [string, string | Uint8Array] => [
      name,
      asFileBytes(file),
    ]);
    return { result, launch: { ...launch, data: Object.fromEntries(files) } };
  }),
  route(api.getRecordedThreads, (input, call) => onFile(threadsTask, input, call)),
  route(api.getThreadOverview, async ({ id }, { app }) => {
    await app.get(library).keep(id);
    return app.get(library).read(id, (recording) => ({ overview: recording.threadOverview() ?? null }));
  }),
  route(api.getSummary, (input, call) => onFile(summaryTask, input, call)),
  route(api.getKernelCounters, (input, call) => onFile(kernelsTask, input, call)),
  route(api.listTracedKernels, ({ id }, { app }) =>
    app.get(library).read(id, (recording) => ({ kernels: recording.tracedKernels() })),
  ),
  route(api.getKernelCode, async (input, call) => {
    const code = await onFile(codeTask, input, call);
    return { ...code, module: asFileBytes(code.module) };
  }),
  route(api.getSheet, (input, call) => onFile(sheetTask, input, call)),
];
