// Work on a whole file or a whole run, which takes as long as that is large.
import { renameSync } from 'node:fs';
import type { Progress } from '../../shared/api/jobs.ts';
import type { ExportOptions, SheetPage, SheetQuery } from '../../shared/api/recordings.ts';
import type { Comparison } from '../../shared/compare/comparison.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { KernelCounters, Summary } from '../../shared/recordings/summary.ts';
import { analyseThreads, type ThreadReport } from '../../shared/threads/summary.ts';
import { compareRecordingFiles } from '../compare/recordings.ts';
import { importFile, rangeOf, summarizeFile, summarizeRecording } from '../recordings/any-file.ts';
import { exportFile } from '../recordings/export.ts';
import { RecordingFile, isSqliteFile } from '../recordings/file/recording-file.ts';
import { kernelCounters } from '../recordings/summary/kernel-counters.ts';
import { saveRun } from '../recordings/kernel-runs.ts';
import { sheetPage } from '../recordings/summary/sheet-page.ts';

type OnFile<Input> = Input & { file: string };

export interface Tasks {
  /** Checks an uploaded recording or imports an uploaded file, and puts the result at `target`. */
  adopt: (input: OnFile<{ target: string; name?: string; owner: string }>) => Promise<void>;
  summary: (input: OnFile<Partial<TimeRange>>) => Summary;
  /** It checks the whole file first, as an upload was checked. */
  verifiedSummary: (input: OnFile<Partial<TimeRange>>) => Promise<Summary>;
  kernels: (input: OnFile<Partial<TimeRange>>) => KernelCounters;
  sheet: (input: OnFile<SheetQuery>) => SheetPage;
  export: (input: OnFile<ExportOptions & { target: string }>) => void;
  compare: (input: OnFile<{ candidate: string; threshold: number }>) => Comparison;
  analyseThreads: (input: Parameters<typeof analyseThreads>) => ThreadReport;
  saveRun: (input: Parameters<typeof saveRun>) => Promise<void>;
}

export function tasks(report?: (progress: Progress) => void): Tasks {
  return {
    async adopt({ file, target, name = 'Imported file', owner }) {
      if (!isSqliteFile(file)) return importFile(file, target, { name, owner }, { report });
      report?.({ message: 'Checking the recording' });
      await summarizeFile(file);
      RecordingFile.use(file, (recording) => [recording.threadTables(), recording.threadOverview()]);
      RecordingFile.use(file, (recording) => recording.update({ owner, prunable: undefined }), { writable: true });
      renameSync(file, target);
    },
    summary: ({ file, ...range }) =>
      RecordingFile.use(file, (recording) => summarizeRecording(recording, rangeOf(range))),
    verifiedSummary: ({ file, ...range }) => summarizeFile(file, rangeOf(range)),
    kernels: ({ file, ...range }) =>
      RecordingFile.use(file, ({ timeline }) => kernelCounters(timeline, rangeOf(range))),
    sheet: ({ file, ...query }) => RecordingFile.use(file, (recording) => sheetPage(recording, query)),
    export: ({ file, target, ...options }) => exportFile(file, target, options),
    compare: ({ file, candidate, threshold }) => compareRecordingFiles(file, candidate, threshold),
    analyseThreads: (input) => analyseThreads(...input),
    saveRun: (input) => saveRun(...input),
  };
}
