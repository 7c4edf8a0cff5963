// `summary` and `export`.
import { statSync } from 'node:fs';
import path from 'node:path';
import { parseInput } from '../../../shared/api/endpoint.ts';
import { exportExtensions, exportOptions, type ExportOptions } from '../../../shared/api/recordings.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { formatBytes } from '../../../shared/units.ts';
import { asRecording, rangeOf, summarizeFile } from '../../recordings/any-file.ts';
import { replaceFile } from '../../recordings/file/draft.ts';
import { RecordingFile } from '../../recordings/file/recording-file.ts';
import { refuseOverwriting } from '../overwriting.ts';
import type { Outcome, Session } from '../session.ts';
import { printable } from '../text.ts';
import { parseRange, type RangeOptions } from './arguments.ts';
import { withSource } from './sources.ts';
import { summaryText, warn } from './summary-text.ts';

export async function summary(session: Session<RangeOptions>, source: string): Promise<Outcome> {
  const range = rangeOf(parseRange(session.options));
  const found = await withSource(session, source, (file) => summarizeFile(file, range, session));
  warn(found.warnings);
  return { json: found, text: () => summaryText(found) };
}

export type ExportFlags = RangeOptions & Partial<Pick<ExportOptions, 'format' | 'part'>> & { output: string };

function formatFor(output: string): string {
  const [format] = Object.entries(exportExtensions).find(([, extension]) => extension === path.extname(output)) ?? [];
  if (format) return format;
  throw new ZescopeError('input', 'Say which format to write: --format csv, parquet or chrome.');
}

export async function exportCommand(session: Session<ExportFlags>, source: string): Promise<Outcome> {
  const { output, part, format = formatFor(output) } = session.options;
  const options = parseInput(exportOptions, { format, part, ...parseRange(session.options) });
  const { exportFile } = await import('../../recordings/export.ts');
  const warnings = await withSource(session, source, (file) =>
    replaceFile(output, (draft) => {
      refuseOverwriting({ '-o': output }, [file]);
      return asRecording(file, session, (recording) => {
        session.report({ message: 'Exporting' });
        exportFile(recording, draft, options);
        return RecordingFile.use(recording, (opened) => opened.about().warnings);
      });
    }),
  );
  warn(warnings);
  const { size } = statSync(output);
  return {
    json: { file: output, format, bytes: size, warnings },
    text: () => printable(`Wrote ${output} (${formatBytes(size)}).`),
  };
}
