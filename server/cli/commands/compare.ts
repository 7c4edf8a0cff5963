import { closeSync, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { compareLaunches } from '../../../shared/api/compare.ts';
import { DEFAULT_THRESHOLD, gates, type Comparison, type Gate } from '../../../shared/compare/comparison.ts';
import { junitFailure, junitReport, markdownFailure, markdownReport } from '../../../shared/compare/reports.ts';
import { describeSide, explanationsOf, kernelTable, remarksOn, traceTables } from '../../../shared/compare/text.ts';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { decodeSource } from '../../../shared/base/text.ts';
import { LAUNCH_HEAD_BYTES, isLaunchFile } from '../../../shared/kernels/launch-file.ts';
import { explained } from '../../system/file-errors.ts';
import { writeOutput } from '../../system/atomic-write.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { compareTask } from '../../compare/recordings.ts';
import { CliCommand } from '../command.ts';
import { exitCodeOfVerdict } from '../exit-codes.ts';
import { loadLaunch } from '../../kernels/launch-file.ts';
import { checkOutputs } from '../files/outputs.ts';
import { withRecording } from '../files/recordings.ts';
import { kernelArgument, measuringFrom, timedOptions, type TimedOptions } from '../options/launch.ts';
import { duration, option, percentage, secondsOf, wholeNumber } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { describeChange } from '../text/kernel-verdicts.ts';

interface CompareOptions extends TimedOptions {
  threshold: number;
  gate?: Gate;
  markdown?: string;
  junit?: string;
  timeBudget?: number;
  retries?: number;
}

function isLaunch(file: string): boolean {
  if (/\.cl$/i.test(file)) return true;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const bytes = Buffer.alloc(LAUNCH_HEAD_BYTES);
  const fd = explained('read', file, () => openSync(file, 'r'));
  const head = decodeSource(bytes.subarray(0, readSync(fd, bytes)));
  closeSync(fd);
  return isLaunchFile(head);
}

function runGate(session: Session<CompareOptions>, files: string[]): Promise<Comparison> {
  const { options } = session;
  if (options.gate === 'steps')
    throw new ZescopeError('input', 'Launch files have no steps: --gate steps compares two traces.');
  const [base, candidate] = files.map((file) => ({
    ...loadLaunch(file, options),
    title: path.normalize(file).slice(-200),
  }));
  return runJob(session, compareLaunches, {
    ...measuringFrom(options),
    base,
    candidate,
    threshold: options.threshold,
    budgetSeconds: secondsOf(options.timeBudget),
    retries: options.retries,
  });
}

function compareRecordings(session: Session<CompareOptions>, sources: string[]): Promise<Comparison> {
  const { threshold, gate } = session.options;
  session.report({ message: 'Comparing' });
  return withRecording(session, sources[0], (file) =>
    withRecording(session, sources[1], (candidate) =>
      session.app.get(taskRunner).run(compareTask, { file, candidate, threshold, gate }, session),
    ),
  );
}

async function compareFiles(session: Session<CompareOptions>, files: string[]): Promise<Comparison> {
  const launches = files.filter(isLaunch);
  if (launches.length === 2) return runGate(session, files);
  if (launches.length === 0) return compareRecordings(session, files);
  const other = files.find((file) => file !== launches[0])!;
  explained('read', other, () => statSync(other));
  throw new ZescopeError('input', `${launches[0]} is a launch and ${other} is not.`, {
    fix: 'Give two launch files, or two recordings: `zescope run FILE -o RECORDING` makes one.',
  });
}

function describe(comparison: Comparison): string {
  const { header, rows } = kernelTable(comparison);
  const headings = [prose(header[0]), ...header.slice(1, -1).map(numeric), header.at(-1)!];
  const sides = [`Base  ${describeSide(comparison.base)}`, `New   ${describeSide(comparison.candidate)}`];
  return paragraphs(
    [...sides, ...remarksOn(comparison)].join('\n'),
    ...traceTables(comparison).map((table) =>
      formatTable([prose(table.header[0]), ...table.header.slice(1).map(numeric)], table.rows),
    ),
    formatTable(headings, rows),
    ...explanationsOf(comparison).map(describeChange),
    `${comparison.verdict}: ${comparison.reason}`,
  );
}

async function compare(session: Session<CompareOptions>, base: string, candidate: string): Promise<Outcome> {
  const { markdown, junit } = session.options;
  checkOutputs({ '--markdown': markdown, '--junit': junit }, [base, candidate]);
  const writeReports = async (markdownText: string, junitText: string): Promise<void> => {
    if (markdown) await writeOutput(markdown, markdownText);
    if (junit) await writeOutput(junit, junitText);
  };
  // A job that is killed must leave CI no report of an earlier one.
  await writeReports('', '');
  const comparison = await compareFiles(session, [base, candidate]).catch(async (error: unknown) => {
    await writeReports(markdownFailure(messageOf(error)), junitFailure(candidate, messageOf(error)));
    throw error;
  });
  await writeReports(markdownReport(comparison), junitReport(comparison));
  return { json: comparison, text: () => describe(comparison), exitCode: exitCodeOfVerdict[comparison.verdict] };
}

export const compareCommand = (): CliCommand =>
  new CliCommand(
    'compare',
    'tell whether a kernel or a program got slower',
    'It exits with 0 for a pass, 1 for a regression, and 4 if it cannot tell. Launch options apply to both sides.',
  )
    .addArgument(kernelArgument('<base>', 'a launch file, a .cl file, a recording, or any file that can be imported'))
    .addArgument(kernelArgument('<new>', 'another of the same kind'))
    .addOptions(
      option('--threshold <percent>', 'the slowdown to tolerate', percentage).default(
        DEFAULT_THRESHOLD,
        `${DEFAULT_THRESHOLD * 100}%`,
      ),
      option('--gate <times>', 'what decides between two traces (default: kernels)').choices(gates),
      option('--markdown <file>', 'write a Markdown report'),
      option('--junit <file>', 'write a JUnit report'),
      option('--time-budget <duration>', 'how long one attempt may collect times (default: 10s)', duration),
      option('--retries <count>', 'attempts after the first (default: 3)', wholeNumber(0, 10)),
      ...timedOptions('the least number of timed launches of each side in an attempt (default: 24)'),
    )
    .examples('zescope compare example:gemm gemm.json --threshold 25% --junit gate.xml')
    .runs(compare);
