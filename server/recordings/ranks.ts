// Several traces as the ranks of one job, on one clock.
import path from 'node:path';
import { group as groupBy } from 'd3-array';
import { ZescopeError } from '../../shared/base/errors.ts';
import { remember } from '../../shared/base/remember.ts';
import { tableId } from '../../shared/model/series.ts';
import { isEpisode, spansTo, type Sink, type SpanType } from '../../shared/model/sink.ts';
import type { About } from '../../shared/recordings/recording.ts';
import { createRecording } from './file/create.ts';
import { RecordingFile } from './file/recording-file.ts';

/** A recording, and what the user called it. */
export interface RankFile {
  file: string;
  name: string;
}

interface Part extends RankFile {
  about: About;
  wallNs: bigint | null;
  ranks: number[];
}

function partOf(given: RankFile): Part {
  return RecordingFile.use(given.file, (recording) => {
    const { spanTracks } = recording.timeline.index();
    if (spanTracks.every(isEpisode)) {
      throw new ZescopeError('input', `${given.name} holds no trace, so it cannot be a rank of a job.`);
    }
    const ranks = [...new Set(spanTracks.flatMap(({ rank }) => rank ?? []))];
    return { ...given, about: recording.about(), wallNs: recording.timeline.wallOriginNs(), ranks };
  });
}

/** Ranks may use the same names for their processes, queues and tables, so each gets the rank's number. */
function asRank(
  sink: Sink,
  fileRank: number,
  keepsRanks: boolean,
  shiftNs: bigint,
  nextCorrelation: () => number,
): Partial<Sink> {
  const [tables, correlations] = [new Map<string, string>(), new Map<number, number>()];
  const shifted = <Timed extends { startNs: bigint; endNs: bigint }>(timed: Timed): Timed => {
    return { ...timed, startNs: timed.startNs + shiftNs, endNs: timed.endNs + shiftNs };
  };
  const grouped = (group: string): string => `${group} (rank ${fileRank})`;
  const ranked = <Type extends SpanType>(type: Type): Type => {
    const rank = keepsRanks ? (type.rank ?? fileRank) : fileRank;
    return { ...type, rank, lane: `Rank ${rank}${type.lane ? `, ${type.lane}` : ''}` };
  };
  const renumbered = (id: number): number => id && remember(correlations, id, nextCorrelation);
  return {
    declare(table) {
      const renamed = { ...table, group: grouped(table.group) };
      tables.set(tableId(table), tableId(renamed));
      sink.declare(renamed);
    },
    append: (batch) => sink.append({ ...batch, table: tables.get(batch.table)!, baseNs: batch.baseNs + shiftNs }),
    span: ({ id, correlation, ...span }) =>
      sink.span({ ...shifted(ranked(span)), correlation: correlation && renumbered(correlation) }),
    spans: ({ baseNs, types, correlation, ...batch }) =>
      spansTo(sink)({
        ...batch,
        baseNs: baseNs + shiftNs,
        types: types.map(ranked),
        correlation: correlation.map(renumbered),
      }),
    gap: (gap) => sink.gap({ ...shifted(gap), group: gap.group && grouped(gap.group) }),
  };
}

/** Ranks mostly run the same modules, and only one of them can sample a device's stalls. */
function copyCode(parts: Part[], job: RecordingFile): void {
  const kernelsOf = (part: Part) =>
    RecordingFile.use(part.file, (rank) => rank.tracedKernels()).map((kernel) => ({ kernel, part }));
  for (const [binary, found] of groupBy(parts.flatMap(kernelsOf), ({ kernel }) => kernel.binary)) {
    const bytes = RecordingFile.use(found[0].part.file, (rank) => rank.binary(binary));
    const kernels = [...groupBy(found, ({ kernel }) => `${kernel.device} ${kernel.symbol}`).values()].map((same) => {
      return { ...same[0].kernel, addresses: [...new Set(same.flatMap(({ kernel }) => kernel.addresses))] };
    });
    if (bytes) job.addModule({ binary, bytes, kernels });
  }
  const stalls = parts.flatMap(({ file }) => RecordingFile.use(file, (rank) => rank.stalls()));
  if (stalls.length > 0) job.keepStalls(stalls);
}

/** Each file's ranks are those that it gives. Unless all give different ones, they are the files' positions. */
export async function joinRanks(files: RankFile[], target: string, owner = ''): Promise<void> {
  const parts = files.map(partOf);
  const given = parts.flatMap(({ ranks }) => ranks);
  const keepsRanks = parts.every(({ ranks }) => ranks.length > 0) && new Set(given).size === given.length;
  const dates = parts.flatMap(({ wallNs }) => wallNs ?? []);
  const wallNs = dates.length === parts.length ? dates.reduce((a, b) => (a < b ? a : b)) : null;
  const warnings = [
    ...(keepsRanks ? [] : ['The files do not each give a rank of their own, so they are numbered in the order given.']),
    ...(wallNs === null ? ['Not every file has a calendar time, so all are taken to start together.'] : []),
    ...parts.flatMap(({ name, about }) => about.warnings.map((warning) => `${name}: ${warning}`)),
  ];
  const devices = [
    ...new Map(parts.flatMap(({ about }) => about.devices.map((device) => [device.uuid, device]))).values(),
  ];
  const name = `${path.basename(files[0].name)} and ${files.length - 1} more`;
  const format = { id: 'ranks', title: `${files.length} traces of one job` };
  await createRecording(target, { name, owner, kind: 'import', format, devices, warnings }, (contents) => {
    contents.segment({ clockNs: 0n, wallNs });
    let correlation = 0;
    parts.forEach((part, position) => {
      const shiftNs = wallNs === null ? 0n : part.wallNs! - wallNs;
      const sink = asRank(contents, keepsRanks ? part.ranks[0] : position, keepsRanks, shiftNs, () => ++correlation);
      RecordingFile.use(part.file, ({ timeline }) => timeline.replay(sink));
    });
    return {};
  });
  RecordingFile.use(target, (job) => copyCode(parts, job), { writable: true });
}
