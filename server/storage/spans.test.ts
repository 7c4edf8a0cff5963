import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { SpanBatcher } from '../../shared/model/span-batch.ts';
import { TraceColumns } from '../../shared/trace/columns.ts';
import { explainRange } from '../../shared/trace/explain.ts';
import { factsOf } from '../../shared/trace/find-facts.ts';
import { TimelineReader } from './reader.ts';
import { ALL_TIME } from './replay.ts';
import { SpanReader } from './span-reader.ts';
import { TraceWindows } from './trace-windows.ts';
import { TimelineWriter } from './writer.ts';

const typeOf = (kind, name, more = {}) => {
  return { kind, name, device: kind === 'host' ? 'app' : 'GPU 0', tile: null, provenance: 'modelled', ...more };
};
const [step, load, launch, wait] = [
  ['step 1', 'step'],
  ['load', 'range'],
  ['launch', 'launch'],
  ['wait', 'wait'],
].map(([name, role]) => typeOf('host', name, { role }));
const operator = typeOf('host', 'aten::mm', { role: 'operator', details: { 'Input Dims': '[[4]]' } });
const kernel = typeOf('kernel', 'gemm', { details: { number: null } });
const rare = typeOf('copy', 'copy', { device: 'GPU 1' });

/** Three steps of 2 ms of loading, 2,000 launches that run far ahead of their kernels, and a wait. */
const spans = [0, 1, 2].flatMap((round) => {
  const ns = round * 30e6;
  const launches = Array.from({ length: 2000 }, (_, at) => {
    const [id, calledNs, ranNs] = [2 ** 40 + round * 2000 + at, ns + 2e6 + at * 3000, ns + 2.01e6 + at * 12_000];
    return [
      [launch, calledNs + 500, calledNs + 1500, id],
      [operator, calledNs, calledNs + 2000],
      [kernel, ranNs, ranNs + 10_000, id, [round * 2000 + at]],
    ];
  });
  const others = [
    [wait, ns + 9e6, ns + 27e6],
    [rare, ns + 28e6, ns + 29e6],
    [step, ns, ns + 29e6],
  ];
  return [[load, ns, ns + 2e6], ...launches.flat(), ...others];
});

const db = new Database(':memory:');
const writer = new TimelineWriter(db, { zeroNs: 0n });
const batcher = new SpanBatcher(0n, (batch) => (writer.spans(batch), writer.commit()));
for (const span of spans) batcher.add(...span);
batcher.flush();
writer.finish();
const timeline = new TimelineReader(db);

test('a trace that is read in windows has the figures that it has when it is read whole', () => {
  const whole = factsOf(
    TraceColumns.of(spans.map(([type, startNs, endNs, correlation]) => ({ ...type, startNs, endNs, correlation }))),
  );
  const reader = new SpanReader(db);
  reader.loadTracks();
  const windows = new TraceWindows(reader, { spansPerSlice: 128, slicesPerWindow: 7 });
  const [expected, found] = [whole, factsOf(windows.columns, () => windows.all())].map((facts) => {
    const { findings, ...figures } = explainRange(facts, ALL_TIME);
    return { ...figures, findings: findings.map(({ kind, speedup }) => [kind, speedup]) };
  });
  expect(found).toEqual(expected);
  expect(found).toMatchObject({
    gpuTime: [{ computeNs: 60e6 }, { copyOnlyNs: 3e6, idleNs: 58e6 }],
    operators: [{ name: 'aten::mm', calls: 6000, deviceNs: 60e6 }],
  });
  const range = { startNs: 2.5e6, endNs: 85e6 };
  expect(explainRange(timeline.facts(), range)).toEqual(explainRange(whole, range));
});

test('so does one whose spans are rows, as in the first release’s files', () => {
  const db = new Database(':memory:');
  const writer = new TimelineWriter(db, { zeroNs: 0n });
  // A span with an id is kept in a row.
  const add = (type, startNs, id) =>
    writer.span({ ...type, id, startNs: BigInt(startNs), endNs: BigInt(startNs + 500) });
  for (let at = 0; at < 600; at++) add(typeOf('kernel', 'gemm'), at * 1000, `kernel ${at}`);
  for (const startNs of [1000, 590_000]) add(rare, startNs, `copy ${startNs}`);
  writer.finish();
  const reader = new SpanReader(db);
  reader.loadTracks();
  const windows = new TraceWindows(reader, { spansPerSlice: 16, slicesPerWindow: 4 });
  const { gpuTime } = explainRange(
    factsOf(windows.columns, () => windows.all()),
    ALL_TIME,
  );

  expect(db.prepare('SELECT count(*) FROM spans').pluck().get()).toBe(602);
  expect(gpuTime[1]).toMatchObject({ copyOnlyNs: 1000, idleNs: 588_500 });
});

test('a view at any resolution counts every span once', () => {
  for (const resolutionNs of [0, 2 ** 12, 2 ** 18, 2 ** 20, 2 ** 24, 2 ** 45]) {
    const drawn = timeline.annotations(ALL_TIME, resolutionNs).spans;
    expect(drawn.reduce((sum, { count }) => sum + count, 0)).toBe(spans.length);
  }
});

test('a match far into the blocks has its own numbers, and leads to its launch', () => {
  const { total, first, spans: page } = timeline.search({ text: 'gemm', position: 4321 });
  expect([total, first, page.length]).toEqual([6000, 4300, 100]);
  expect(page[21]).toMatchObject({ startNs: 62.01e6 + 321 * 12_000, details: { number: 4321 } });
  expect(timeline.correlations(page[21].track, page[21]).map((one) => timeline.flow(one))).toMatchObject([
    { launch: { startNs: 62e6 + 321 * 3000 + 500 }, callers: [{ name: 'aten::mm' }, { name: 'step 1' }] },
  ]);
});

test('a damaged block of spans is refused', () => {
  const damaged = new TimelineReader(new Database(db.serialize()).exec('UPDATE span_blocks SET numbers = zeroblob(9)'));
  expect(() => damaged.verifyTrace()).toThrow(/does not match its checksum/);
  expect(() => damaged.annotations(ALL_TIME, 0)).toThrow(/does not match its checksum/);
});
