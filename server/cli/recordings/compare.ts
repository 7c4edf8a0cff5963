import { closeSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { compareLaunches } from '../../../shared/api/compare.ts';
import { followJob } from '../../../shared/api/jobs.ts';
import type { Comparison } from '../../../shared/compare/comparison.ts';
import { junitFailure, junitReport, markdownFailure, markdownReport } from '../../../shared/compare/reports.ts';
import { describeSide, kernelTable, remarksOn } from '../../../shared/compare/text.ts';
import { ZescopeError, messageOf } from '../../../shared/errors.ts';
import { decodeSource } from '../../../shared/kernels/text.ts';
import { parseDuration, parsePercent } from '../../../shared/units.ts';
import { compareRecordingFiles } from '../../compare/recordings.ts';
import { asRecording } from '../../recordings/any-file.ts';
import { explained } from '../../recordings/file/failures.ts';
import { loadLaunch, measuringFrom, type LaunchOptions, type MeasuringOptions } from '../launch-options.ts';
import { refuseOverwriting } from '../overwriting.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, printable } from '../text.ts';
import { withSource } from './sources.ts';

const HEAD_BYTES = 2 ** 16;
const exitCodes = { pass: 0, regression: 1, inconclusive: 4 };

export interface CompareFlags extends LaunchOptions, MeasuringOptions {
  threshold: string;
  markdown?: string;
  junit?: string;
  budget?: string;
  retries?: string;
}

/** Traces and intel_gpu_top's output are JSON too, so a launch file is told by its keys. */
function isLaunchFile(file: string): boolean {
  if (file.endsWith('.cl')) return true;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const bytes = Buffer.alloc(HEAD_BYTES);
  const fd = explained('read', file, () => openSync(file, 'r'));
  const head = decodeSource(bytes.subarray(0, readSync(fd, bytes)));
  closeSync(fd);
  return (
    /^\s*\{/.test(head) &&
    !/"(traceEvents|period)"\s*:\s*[[{]/.test(head) &&
    /"(source|files|data|global)"\s*:/.test(head)
  );
}

async function runGate(session: Session<CompareFlags>, files: string[], threshold: number): Promise<Comparison> {
  const { api, options, signal, report } = session;
  const [base, candidate] = files.map((file) => ({
    ...loadLaunch(file, options),
    title: path.normalize(file).slice(-200),
  }));
  const job = await api.call(compareLaunches, {
    ...measuringFrom(options),
    base,
    candidate,
    threshold,
    budgetSeconds: options.budget === undefined ? undefined : parseDuration(options.budget) / 1e9,
    retries: options.retries === undefined ? undefined : Number(options.retries),
  });
  return followJob(api, job, { signal, onProgress: report });
}

function compareFiles(session: Session<CompareFlags>, files: string[]): Promise<Comparison> {
  const threshold = parsePercent(session.options.threshold);
  const launches = files.filter(isLaunchFile);
  if (launches.length === 2) return runGate(session, files, threshold);
  if (launches.length === 1) {
    const other = files.find((file) => file !== launches[0])!;
    explained('read', other, () => statSync(other));
    throw new ZescopeError(
      'input',
      `${launches[0]} is a launch and ${other} is not. Give two launch files, or two recordings.`,
      {
        fix: '`zescope run FILE -o RECORDING` makes a recording of a launch.',
      },
    );
  }
  const open = (source: string, work: (recording: string) => Comparison | Promise<Comparison>): Promise<Comparison> =>
    withSource(session, source, (file) => asRecording(file, session, work));
  return open(files[0], (base) => open(files[1], (candidate) => compareRecordingFiles(base, candidate, threshold)));
}

function comparisonText(comparison: Comparison): string {
  const { header, rows } = kernelTable(comparison);
  const facts = [
    `Base: ${describeSide(comparison.base)}`,
    `New:  ${describeSide(comparison.candidate)}`,
    ...remarksOn(comparison),
  ];
  const table = rows.length > 0 ? [formatTable(header, rows, [1, 2, 3])] : [];
  return printable([facts.join('\n'), ...table, `${comparison.verdict}: ${comparison.reason}`].join('\n\n'));
}

export async function compare(session: Session<CompareFlags>, base: string, candidate: string): Promise<Outcome> {
  const { markdown, junit } = session.options;
  refuseOverwriting({ '--markdown': markdown, '--junit': junit }, [base, candidate]);
  const writeReports = (markdownText: string, junitText: string): void => {
    if (markdown) explained('write', markdown, () => writeFileSync(markdown, markdownText));
    if (junit) explained('write', junit, () => writeFileSync(junit, junitText));
  };
  // A bad path shows before the wait, and a job that is killed leaves CI no report of an earlier one.
  writeReports('', '');
  const comparison = await compareFiles(session, [base, candidate]).catch((error: unknown) => {
    writeReports(markdownFailure(messageOf(error)), junitFailure(candidate, messageOf(error)));
    throw error;
  });
  writeReports(markdownReport(comparison), junitReport(comparison));
  return { json: comparison, text: () => comparisonText(comparison), exitCode: exitCodes[comparison.verdict] };
}
