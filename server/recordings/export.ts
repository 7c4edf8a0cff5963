import type { ExportOptions } from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { Contents } from '../formats/contents.ts';
import { writeChromeTrace } from '../formats/export/chrome.ts';
import { writeCsv } from '../formats/export/csv.ts';
import { writeParquet } from '../formats/export/parquet.ts';
import { threadRows, valueRows } from '../formats/export/rows.ts';
import { rangeOf } from './any-file.ts';
import { explained } from './file/failures.ts';
import { RecordingFile } from './file/recording-file.ts';

export function exportFile(file: string, target: string, { format, part, ...ends }: ExportOptions): void {
  const range = rangeOf(ends);
  RecordingFile.use(file, (recording) => {
    const { series, spanTracks } = recording.timeline.index();
    if (range && (part === 'threads' || series.length + spanTracks.length === 0)) {
      throw new ZescopeError('input', 'Only a timeline can be cut to a range. Tables and threads are exported whole.');
    }
    const replay = (contents: Contents): void => recording.replay(contents, range);
    const threads = part === 'values' || range ? undefined : recording.threads();
    if (part === 'threads' && !threads) throw new ZescopeError('input', 'The recording has no thread table.');
    explained('write', target, () => {
      if (format === 'chrome') return writeChromeTrace(target, replay, recording.run()?.result.context);
      (format === 'csv' ? writeCsv : writeParquet)(target, threads ? threadRows(threads) : valueRows(replay));
    });
  });
}
