// The buckets of 8 tracks at every zoom of a long recording, beside the same in one of a tenth of its length.
import assert from 'node:assert/strict';
import path from 'node:path';
import { createRecording } from '../server/recordings/file/create.ts';
import { RecordingFile } from '../server/recordings/file/recording-file.ts';
import { makeScratchFolder } from '../server/system/scratch-folder.ts';
import { seriesOf } from '../shared/model/series.ts';
import { gridFor, type Buckets } from '../shared/model/timeline.ts';
import { median, sum } from '../shared/base/numbers.ts';
import { formatCount } from '../shared/base/units.ts';
import { MAX_NOISE, noiseAt, noisyBatches, noisyTable } from './support/noisy-rows.ts';
import { report, rounded, times } from './support/report.ts';

const PIXELS = 2000;
/** One for which a bucket can be just too narrow for a node of 64 rows, which is the most rows that a view reads. */
const PERIOD_NS = 8400;
const PLACES = 15;
const table = noisyTable(8, PERIOD_NS);

interface Subject {
  file: string;
  rows: number;
  /** The middles of the views. Each has a spike, higher than those before it. */
  spikeRows: number[];
}

async function write(rows: number): Promise<Subject> {
  const file = path.join(makeScratchFolder('bench'), 'long.zescope');
  const spikeRows = Array.from({ length: PLACES }, (_, at) => Math.round((rows * (at + 1)) / (PLACES + 1)));
  const spikes = new Map(spikeRows.map((row, at) => [row, MAX_NOISE + at]));
  await createRecording(file, { name: 'bench', kind: 'live', owner: '' }, (contents) => {
    contents.declare(table);
    const valueAt = (row: number, column: number): number => spikes.get(row) ?? noiseAt(row, column);
    for (const batch of noisyBatches(table, rows, valueAt)) contents.append(batch);
    return {};
  });
  return { file, rows, spikeRows };
}

/** A row may be drawn one bucket late, and no more. */
function check({ level, first, length, count, max }: Buckets, { rows, spikeRows }: Subject, place: number): void {
  const rowsPerBucket = 2 ** level / PERIOD_NS;
  const spikeBucket = Math.floor((spikeRows[place] + 1) / rowsPerBucket) - first;
  assert(max.subarray(spikeBucket, spikeBucket + 2).includes(MAX_NOISE + place), 'a spike is missing');
  const expected = Math.min(rows, (first + length) * rowsPerBucket) - Math.max(0, first * rowsPerBucket);
  assert(Math.abs(sum(count) - expected) <= rowsPerBucket + 2, 'rows are missing, or drawn twice');
}

/** The file is opened afresh, so that nothing of it is decoded yet. */
function viewMs(subject: Subject, level: number, place: number): number {
  const [middleNs, halfNs] = [subject.spikeRows[place] * PERIOD_NS, (2 ** level * PIXELS) / 2];
  const grid = gridFor({ startNs: middleNs - halfNs, endNs: middleNs + halfNs }, PIXELS);
  const recording = RecordingFile.open(subject.file);
  const startedMs = performance.now();
  const tracks = seriesOf(table).map(({ id }) => recording.timeline.buckets(id, grid));
  const ms = performance.now() - startedMs;
  recording.close();
  for (const buckets of tracks) check(buckets, subject, place);
  return ms;
}

const subjects = [await write(1e6), await write(1e7)];
const zooms = subjects.map((): { ms: number; rows: number }[] => []);
// The two take turns, so that a busy moment of the machine falls on both.
for (let level = 8; 2 ** level * PIXELS < 2 * subjects[1].rows * PERIOD_NS; level++) {
  const views = Array.from({ length: PLACES }, (_, place) => subjects.map((each) => viewMs(each, level, place)));
  const rows = Math.round((2 ** level * PIXELS) / PERIOD_NS);
  zooms.forEach((own, at) => own.push({ ms: median(views.map((pair) => pair[at])), rows }));
}
const [short, long] = zooms.map((own) => own.reduce((worst, zoom) => (zoom.ms > worst.ms ? zoom : worst)));
const describe = ({ ms, rows }: typeof long): string => `${rounded(ms)} ms, with ${formatCount(rows)} rows in view`;

report({
  work: `The worst zoom of 8 tracks on ${formatCount(PIXELS)} pixels in 10 M rows, with nothing decoded yet`,
  result: `${describe(long)} (the median of ${PLACES} places)`,
  baseline: `in 1 M rows ${describe(short)}: ${times(long.ms / short.ms)}`,
  target: { text: 'under 1.5×, and under 30 ms', met: long.ms < 1.5 * short.ms && long.ms < 30 },
});
