// Commands take a recording or any file that can be imported, and treat the two alike.
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { JobContext } from '../app/jobs.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import type { About } from '../../shared/recordings/recording.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { formatDuration } from '../../shared/base/units.ts';
import { importBytes, type Imported } from './formats/import/formats.ts';
import { refuseLargeImport } from './formats/limits.ts';
import { withScratchFolder } from '../system/scratch-folder.ts';
import { overlaps } from '../storage/chunk.ts';
import { ALL_TIME } from '../storage/replay.ts';
import { programFigures } from './summary/program-figures.ts';
import { createRecording } from './file/create.ts';
import { explained, fileFailure } from '../system/file-errors.ts';
import { RecordingFile, isSqliteFile } from './file/recording-file.ts';
import { hasVerdict } from '../../shared/kernels/result.ts';
import { judgeKernels } from '../../shared/recordings/kernel-verdicts.ts';
import { kernelCounters } from './summary/kernel-counters.ts';
import { lacksPasses, withSampledPasses } from './summary/sampled-kernels.ts';
import { Summarizer } from './summary/summarizer.ts';
import { explainRecording } from './summary/explanation.ts';

const READ_BYTES = 2 ** 19;
const BYTES_PER_REPORT = 2 ** 22;
const OWN_FORMAT = { id: 'zescope', title: 'zescope recording' };
const NOT_CLOSED =
  'The recording was never closed: it is still being written, or it was interrupted and may lack its last second.';

export type Watcher = Partial<JobContext>;

/** Undefined when neither end is given, which stands for the whole recording. */
export function rangeOf({ startNs, endNs }: Partial<TimeRange>): TimeRange | undefined {
  if (startNs === undefined && endNs === undefined) return undefined;
  return { startNs: startNs ?? ALL_TIME.startNs, endNs: endNs ?? ALL_TIME.endNs };
}

/** An empty result would pass for an idle GPU, where the range is what is wrong. */
export function checkRange({ timeline }: RecordingFile, range: TimeRange): void {
  const { series, spanTracks, ...extent } = timeline.index();
  if (series.length + spanTracks.length === 0) {
    throw new ZescopeError('input', 'Only a timeline can be cut to a range. Tables and threads come whole.');
  }
  if (overlaps(extent, range)) return;
  const held = `${formatDuration(extent.startNs)} to ${formatDuration(extent.endNs)}`;
  throw new ZescopeError('input', `The range lies outside the recording, which runs from ${held}.`);
}

/** They share one buffer, as garbage of this size is collected late. */
async function* piecesOf(file: string, signal?: AbortSignal): AsyncIterable<Buffer> {
  const [handle, buffer] = [await open(file), Buffer.allocUnsafe(READ_BYTES)];
  try {
    for (let bytes; (bytes = (await handle.read(buffer, 0, READ_BYTES)).bytesRead) > 0;) {
      signal?.throwIfAborted();
      yield buffer.subarray(0, bytes);
    }
  } finally {
    await handle.close();
  }
}

async function* bytesOf(
  file: string,
  { signal, report }: Watcher,
  pieces = piecesOf(file, signal),
): AsyncIterable<Buffer> {
  const { size } = explained('read', file, () => statSync(file));
  refuseLargeImport(size);
  let read = 0;
  let reported = 0;
  try {
    for await (const chunk of pieces) {
      refuseLargeImport((read += chunk.length));
      if (read - reported >= BYTES_PER_REPORT) {
        report?.({ message: 'Importing', fraction: size > 0 ? read / size : undefined });
        reported = read;
      }
      yield chunk;
    }
  } catch (error) {
    throw fileFailure(error, 'read', file);
  }
}

/** Importers read a file more than once, so what comes through a pipe is saved first. */
function withPlainFile<Result>(
  file: string,
  watcher: Watcher,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  if (!explained('read', file, () => statSync(file)).isFIFO()) return work(file);
  return withScratchFolder(async (folder) => {
    const copy = path.join(folder, 'piped');
    await pipeline(bytesOf(file, watcher, createReadStream(file, { signal: watcher.signal })), createWriteStream(copy));
    return work(copy);
  });
}

const aboutImport = ({ format: { id, title }, warnings }: Imported): Required<Pick<About, 'format' | 'warnings'>> => ({
  format: { id, title },
  warnings,
});

export function importFile(
  source: string,
  target: string,
  about: Pick<About, 'name' | 'owner'>,
  watcher: Watcher = {},
): Promise<void> {
  return withPlainFile(source, watcher, async (file) => {
    let zeroNs: number | undefined;
    const write = (): Promise<void> =>
      createRecording(target, { ...about, kind: 'import' }, async (contents) => {
        const imported = await importBytes(() => bytesOf(file, watcher), contents, zeroNs);
        zeroNs = imported.earlierZeroNs;
        return aboutImport(imported);
      });
    await write();
    if (zeroNs !== undefined) await write();
  });
}

/** Gives `work` the path of a sound recording: the file itself, or a temporary import of it. */
export async function asRecording<Result>(
  file: string,
  watcher: Watcher,
  work: (recording: string) => Result | Promise<Result>,
): Promise<Result> {
  if (isSqliteFile(file)) {
    RecordingFile.use(file, (recording) => recording.verify());
    return work(file);
  }
  return withScratchFolder(async (folder) => {
    const imported = path.join(folder, 'imported');
    await importFile(file, imported, { name: path.basename(file), owner: '' }, watcher);
    return work(imported);
  });
}

export function summarizeRecording(recording: RecordingFile, range?: TimeRange): Summary {
  const { format = OWN_FORMAT, ...about } = recording.about();
  const summarizer = new Summarizer();
  recording.timeline.total(summarizer, range);
  summarizer.explanation(explainRecording(recording, range));
  if (!range) recording.replayUntimed(summarizer);
  const run = range ? undefined : recording.run()?.result;
  const contents = summarizer.finish(run);
  const summary: Summary = {
    ...about,
    format,
    ...contents,
    record: run?.context.record,
    ...(about.command && programFigures(contents, recording.timeline, { range, ranNs: about.ranNs })),
    notes: recording.notes(),
    warnings: about.state === 'recording' ? [...about.warnings, NOT_CLOSED] : about.warnings,
  };
  if (!about.command && lacksPasses(summary))
    summary.kernels = withSampledPasses(summary.kernels, recording.timeline, kernelCounters(recording.timeline, range));
  if (run) summary.kernels = summary.kernels.map((kernel) => (kernel.passes ? { ...kernel, code: run.facts } : kernel));
  if (run && hasVerdict(run)) {
    const { bottleneck, findings, checked, unchecked, figures } = run;
    const verdict = { bottleneck, findings, checked, unchecked, figures };
    return { ...summary, bottleneck, kernels: summary.kernels.map((kernel) => ({ ...kernel, ...verdict })) };
  }
  return { ...summary, kernels: judgeKernels(summary) };
}

export async function summarizeFile(file: string, range?: TimeRange, watcher: Watcher = {}): Promise<Summary> {
  const summarize = (recording: RecordingFile): Summary => {
    if (range) checkRange(recording, range);
    return summarizeRecording(recording, range);
  };
  if (isSqliteFile(file)) {
    return RecordingFile.use(file, (recording) => {
      recording.verifyForSummary(range);
      return summarize(recording);
    });
  }
  if (range) return asRecording(file, watcher, (imported) => RecordingFile.use(imported, summarize));
  return withPlainFile(file, watcher, async (plain) => {
    const summarizer = new Summarizer();
    const imported = await importBytes(() => bytesOf(plain, watcher), summarizer);
    const contents = summarizer.finish();
    // Samples and launches come in any order, so only a recording can share the first out among the second.
    const kernels = lacksPasses(contents)
      ? await asRecording(plain, watcher, (found) => RecordingFile.use(found, summarize).kernels)
      : judgeKernels(contents);
    return {
      name: path.basename(file),
      kind: 'import',
      ...aboutImport(imported),
      ...contents,
      kernels,
      devices: [],
      notes: [],
    };
  });
}
