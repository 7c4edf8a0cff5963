import { statSync } from 'node:fs';
import path from 'node:path';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { exportExtensions, exportOptions, type ExportOptions } from '../../../shared/api/recordings.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { asRecording } from '../../recordings/any-file.ts';
import { replaceFile } from '../../system/atomic-write.ts';
import { RecordingFile } from '../../recordings/file/recording-file.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { exportTask } from '../../recordings/tasks.ts';
import { CliCommand } from '../command.ts';
import { checkOutputs } from '../files/outputs.ts';
import { ANY_RECORDING, withSource } from '../files/recordings.ts';
import { outputOption } from '../options/common.ts';
import { rangeFrom, rangeOptions, type RangeOptions } from '../options/range.ts';
import { option } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';

type ExportCommandOptions = RangeOptions & Partial<Pick<ExportOptions, 'format' | 'part'>> & { output: string };

function formatFor(output: string): string {
  const [format] =
    Object.entries(exportExtensions).find(([, extension]) => extension === path.extname(output).toLowerCase()) ?? [];
  if (format) return format;
  throw new ZescopeError('input', 'Say which format to write: --format csv, parquet or chrome.');
}

async function exportTo(session: Session<ExportCommandOptions>, source: string): Promise<Outcome> {
  const { output, part, format = formatFor(output) } = session.options;
  const options = parseInput(exportOptions, { format, part, ...rangeFrom(session.options) });

  async function write(file: string): Promise<string[]> {
    session.report({ message: 'Exporting' });
    const tasks = session.app.get(taskRunner);
    await replaceFile(output, (target) => tasks.run(exportTask, { ...options, file, target }, session));
    return RecordingFile.use(file, (recording) => recording.about().warnings);
  }

  const warnings = await withSource(session, source, (file) => {
    checkOutputs({ '-o': output }, [file]);
    return asRecording(file, session, write);
  });
  warn(...warnings);
  const bytes = statSync(output).size;
  return { json: { file: output, format, bytes, warnings }, text: () => `Wrote ${output} (${formatBytes(bytes)}).` };
}

export const exportCommand = (): CliCommand =>
  new CliCommand('export', 'write a recording as CSV, Parquet or a Chrome trace')
    .argument('<file>', ANY_RECORDING)
    .addOptions(
      outputOption(),
      option('--format <format>', 'if the extension does not say').choices(Object.keys(exportExtensions)),
      option('--part <part>', 'for CSV and Parquet; threads if there are any').choices(['values', 'threads']),
      ...rangeOptions(),
    )
    .examples('zescope export sample-h100-heating --format chrome -o heating.json')
    .runs(exportTo);
