import path from 'node:path';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { arePasses, joinPasses } from '../../shared/recordings/passes.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { checkRange, summarizeRecording } from './any-file.ts';
import { RecordingFile } from './file/recording-file.ts';
import type { RankFile } from './ranks.ts';
import { areIntelCounters } from './summary/counter-passes.ts';

const hasCounters = (recording: RecordingFile): boolean =>
  [recording.timeline.index().series, ...recording.sheets().map(({ columns }) => columns)].some(areIntelCounters);

const rankOf = (recording: RecordingFile): number | undefined =>
  recording.timeline.index().spanTracks.find(({ rank }) => rank !== undefined)?.rank;

/** Undefined if the recordings are not passes of the same kernels. */
export function summarizePasses(files: RankFile[], range?: TimeRange): Summary | undefined {
  if (!files.some(({ file }) => RecordingFile.use(file, hasCounters))) return undefined;
  // The ranks of a job run the same kernels too.
  if (new Set(files.map(({ file }) => RecordingFile.use(file, rankOf))).size > 1) return undefined;
  const summaries = files.map(({ file, name }) =>
    RecordingFile.use(file, (recording) => {
      if (range) checkRange(recording, range);
      return { ...summarizeRecording(recording, range), name: path.basename(name) };
    }),
  );
  return arePasses(summaries) ? joinPasses(summaries) : undefined;
}
