import type { ExportOptions } from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Contents } from './formats/contents.ts';
import { writeChromeTrace } from './formats/export/chrome.ts';
import { writeCsv } from './formats/export/csv.ts';
import { writeParquet } from './formats/export/parquet.ts';
import { threadRows, valueRows } from './formats/export/rows.ts';
import { checkRange, rangeOf } from './any-file.ts';
import { explained } from '../system/file-errors.ts';
import { RecordingFile } from './file/recording-file.ts';

export function exportFile(file: string, target: string, { format, part, ...ends }: ExportOptions): void {
  const range = rangeOf(ends);
  RecordingFile.use(file, (recording) => {
    if (range) checkRange(recording, range);
    if (range && part === 'threads') throw new ZescopeError('input', 'Threads cannot be cut to a range.');
    const replay = (contents: Contents): void => recording.replay(contents, range);
    const threads = part === 'values' || range ? undefined : recording.threads();
    if (part === 'threads' && !threads) throw new ZescopeError('input', 'The recording has no thread table.');
    explained('write', target, () => {
      if (format === 'chrome') return writeChromeTrace(target, replay, recording.run()?.result.context);
      (format === 'csv' ? writeCsv : writeParquet)(target, threads ? threadRows(threads) : valueRows(replay));
    });
  });
}
