import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { Summary } from '../../../shared/recordings/summary.ts';
import { rangeOf, summarizeFile } from '../../recordings/any-file.ts';
import { isSqliteFile } from '../../recordings/file/recording-file.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { fileSummaryTask, ranksSummaryTask } from '../../recordings/tasks.ts';
import { CliCommand } from '../command.ts';
import { ANY_RECORDING, withRecordings, withSource } from '../files/recordings.ts';
import { rangeFrom, rangeOptions, type RangeOptions } from '../options/range.ts';
import type { Outcome, Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';
import { describeSummary } from '../text/summary.ts';

/** A recording is read as a task, since here it would hold up the progress line and Ctrl-C. */
function summarize(session: Session, file: string, range?: TimeRange): Promise<Summary> {
  if (!isSqliteFile(file)) return summarizeFile(file, range, session);
  return session.app.get(taskRunner).run(fileSummaryTask, { file, ...range }, session);
}

async function showSummary(session: Session<RangeOptions>, sources: string[]): Promise<Outcome> {
  const range = rangeOf(rangeFrom(session.options));
  session.report({ message: 'Reading' });
  const summary = await (sources.length > 1
    ? withRecordings(session, sources, (files) =>
        session.app.get(taskRunner).run(ranksSummaryTask, { files, ...range }, session),
      )
    : withSource(session, sources[0], (file) => summarize(session, file, range)));
  warn(...summary.warnings);
  return { json: summary, text: () => describeSummary(summary) };
}

export const summaryCommand = (): CliCommand =>
  new CliCommand(
    'summary',
    'summarize a recording, or another tool’s file',
    'It reads the output of unitrace, oneprof, xpu-smi, nvidia-smi and intel_gpu_top, Chrome traces, and tables of threads.',
  )
    .argument('<file...>', `${ANY_RECORDING}; several are the ranks of one job, or the passes of the same kernels`)
    .addOptions(...rangeOptions())
    .examples('zescope summary sample-h100-heating --from 31s --to 49s')
    .runs(showSummary);
