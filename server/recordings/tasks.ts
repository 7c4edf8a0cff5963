// Work on a whole file, for the task runner.
import { renameSync } from 'node:fs';
import path from 'node:path';
import type { ExportOptions, SheetQuery } from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { KernelRun } from '../../shared/recordings/recording.ts';
import { threadFindingsOf } from '../../shared/kernels/result.ts';
import type { Threads } from '../../shared/threads/model.ts';
import { task } from '../app/task-runner.ts';
import { importFile, rangeOf, summarizeFile, summarizeRecording } from './any-file.ts';
import { RecordingFile, isSqliteFile } from './file/recording-file.ts';
import { summarizePasses } from './passes.ts';
import { codeAt } from './traced-code.ts';
import { saveRun } from './kernel-runs.ts';
import { kernelCounters } from './summary/kernel-counters.ts';
import { sheetPage } from './summary/sheet-page.ts';
import { explainRecording } from './summary/explanation.ts';
import type { SpanSearch } from '../../shared/trace/search.ts';
import { activityOf } from '../../shared/trace/activity.ts';
import { joinRanks, type RankFile } from './ranks.ts';
import { withScratchFolder } from '../system/scratch-folder.ts';

type OnFile<Input> = Input & { file: string };
type OnRange = OnFile<Partial<TimeRange>>;

function required<Part>(part: Part | undefined, what: string): Part {
  if (part === undefined) throw new ZescopeError('not-found', `The recording has no ${what}.`);
  return part;
}

/** Checks an uploaded recording or imports an uploaded file, and puts the result at `target`. */
export const adoptTask = task(
  'adopt',
  async (
    { file, target, name = 'Imported file', owner }: OnFile<{ target: string; name?: string; owner: string }>,
    job,
  ) => {
    if (!isSqliteFile(file)) return importFile(file, target, { name, owner }, job);
    job.report?.({ message: 'Checking the recording' });
    RecordingFile.use(file, (recording) => [recording.verify(), summarizeRecording(recording)]);
    RecordingFile.use(file, (recording) => [recording.threadTables(), recording.threadOverview()]);
    RecordingFile.use(file, (recording) => recording.update({ owner, prunable: undefined }), { writable: true });
    renameSync(file, target);
  },
);

export const summaryTask = task('summary', ({ file, ...range }: OnRange) =>
  RecordingFile.use(file, (recording) => summarizeRecording(recording, rangeOf(range))),
);

/** Of a file that nothing has checked yet. */
export const fileSummaryTask = task('file summary', ({ file, ...range }: OnRange) =>
  summarizeFile(file, rangeOf(range)),
);

export const ranksSummaryTask = task(
  'ranks summary',
  ({ files, ...ends }: { files: RankFile[] } & Partial<TimeRange>) =>
    summarizePasses(files, rangeOf(ends)) ??
    withScratchFolder(async (folder) => {
      const job = path.join(folder, 'job');
      await joinRanks(files, job);
      return summarizeFile(job, rangeOf(ends));
    }),
);

export const joinRanksTask = task('join ranks', ({ files, target }: { files: RankFile[]; target: string }) =>
  joinRanks(files, target),
);

export const kernelsTask = task('kernels', ({ file, ...range }: OnRange) =>
  RecordingFile.use(file, ({ timeline }) => kernelCounters(timeline, rangeOf(range))),
);

export const codeTask = task('code', ({ file, kernel }: OnFile<{ kernel: number }>) =>
  RecordingFile.use(file, (recording) => codeAt(recording, kernel)),
);

export const explanationTask = task('explanation', ({ file, ...range }: OnRange) =>
  RecordingFile.use(file, (recording) => explainRecording(recording, rangeOf(range))),
);

export const activityTask = task('activity', ({ file, pixels, ...range }: OnFile<TimeRange & { pixels: number }>) =>
  RecordingFile.use(file, ({ timeline }) => ({ gpus: activityOf(timeline.facts(), range, pixels) })),
);

export const searchTask = task('search', ({ file, ...query }: OnFile<SpanSearch>) =>
  RecordingFile.use(file, ({ timeline }) => timeline.search(query)),
);

export const sheetTask = task('sheet', ({ file, ...query }: OnFile<SheetQuery>) =>
  RecordingFile.use(file, (recording) => sheetPage(recording, query)),
);

/** The writers take megabytes, which only the process that does the task should spend. */
export const exportTask = task(
  'export',
  async ({ file, target, ...options }: OnFile<ExportOptions & { target: string }>) =>
    (await import('./export.ts')).exportFile(file, target, options),
);

export const saveRunTask = task('save run', (input: Parameters<typeof saveRun>) => saveRun(...input));

export const verifyTask = task('verify', ({ file }: OnFile<object>) =>
  RecordingFile.use(file, (recording) => recording.verify()),
);

export const runTask = task('run', ({ file }: OnFile<object>) =>
  RecordingFile.use(file, (recording): KernelRun => {
    const { result, launch } = required(recording.run(), 'kernel run');
    return { result: { ...result, tables: recording.threadTables() }, launch };
  }),
);

export const threadsTask = task('threads', ({ file }: OnFile<object>) =>
  RecordingFile.use(file, (recording): Threads => {
    const run = recording.run()?.result;
    const table = required(recording.threads(), 'thread table');
    return { table, context: run?.context, findings: run && threadFindingsOf(run) };
  }),
);
