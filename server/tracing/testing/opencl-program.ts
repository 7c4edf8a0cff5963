import Database from 'better-sqlite3';
import { isWork, type Span } from '../../../shared/model/sink.ts';
import { RecordingFile } from '../../recordings/file/recording-file.ts';
import { nativePath } from '../../system/paths.ts';

/** A command's times by the program's own event, and two moments of the host's clock that it lies between. */
export type OwnTimes = Record<'beforeNs' | 'afterNs' | 'startNs' | 'endNs', bigint>;

/** The scenes are in native/opencl-tracer/testing/program.cc. */
export const openClProgram = (type: string, ...scenes: string[]): string[] => [
  nativePath('traced-opencl-program'),
  type,
  ...scenes,
];

const withBigInts = (_: string, value: unknown): unknown => (typeof value === 'string' ? BigInt(value) : value);

export const ownTimesIn = (output: string): OwnTimes[] =>
  output
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line, withBigInts) as OwnTimes);

/** A recording's spans on the host's own clock. Its work is in the order of the calls that launched it. */
export function spansOnHostClock(file: string): { work: Span[]; host: Span[] } {
  const db = new Database(file, { readonly: true });
  const first = db.prepare('SELECT axis_ns AS axisNs, clock_ns AS clockNs FROM segments ORDER BY id').get();
  db.close();
  const { axisNs, clockNs } = first as { axisNs: number; clockNs: string };
  const zeroNs = BigInt(clockNs) - BigInt(axisNs);
  const spans: Span[] = [];
  const span = (it: Span): void => void spans.push({ ...it, startNs: it.startNs + zeroNs, endNs: it.endNs + zeroNs });
  RecordingFile.use(file, ({ timeline }) => timeline.replay({ span }));
  return {
    work: spans.filter(isWork).sort((a, b) => a.correlation! - b.correlation!),
    host: spans.filter(({ kind }) => kind === 'host'),
  };
}
