import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { getActivity, getExplanation, getFlows, searchSpans } from '../../shared/api/explain.ts';
import { TraceColumns } from '../../shared/trace/columns.ts';
import { explainRange } from '../../shared/trace/explain.ts';
import { factsOf } from '../../shared/trace/find-facts.ts';
import { liveTimeline } from '../live/live.ts';
import { runCli, temporaryFolder, testApp } from '../testing/app.ts';
import { hasPublicData, publicData } from '../testing/environment.ts';
import { asRecording, summarizeFile } from './any-file.ts';
import { exportFile } from './export.ts';
import { createRecording } from './file/create.ts';
import { RecordingFile } from './file/recording-file.ts';
import { casePath } from './formats/testing/read.ts';

const XPU_STEP = casePath('kineto_xpu_step.json');
const us = (ns: number) => Math.round(ns / 1000);

describe.skipIf(!hasPublicData)('traces from real GPUs', () => {
  // The figures were computed apart from zescope, and the operators' by PyTorch.
  test.each([
    ['healthy', [], 140, [182_243, 181_579, 395, 269]],
    ['two_streams', [], 4, [36_055, 36_051, 3, 1]],
    ['slow_input', ['host-bound'], 132, [109_900, 24_384, 126, 85_390]],
    ['tiny_kernels', ['launch-bound'], 596, [29_766, 1537, 38, 28_191]],
    ['needless_sync', ['sync-bound'], 320, [13_742, 5584, 405, 7753]],
    ['pageable_copy', ['copy-bound'], 104, [102_294, 34_455, 65_808, 2032]],
  ])('%s has its figures, its operators and its planted cause', async (name, causes, kernels, split) => {
    const summary = await summarizeFile(path.join(publicData, `torch/${name}.pt.trace.json.gz`));
    const [{ deviceName, spanNs, computeNs, copyOnlyNs, idleNs, idleIn }] = summary.gpuTime;
    expect([deviceName, summary.spans.kernel, summary.steps.length]).toEqual(['NVIDIA H100 80GB HBM3', kernels, 4]);
    expect([spanNs, computeNs, copyOnlyNs, idleNs].map(us)).toEqual(split);
    expect(summary.findings.map(({ kind }) => kind)).toEqual(causes);
    if (name === 'slow_input') expect([idleIn[0].name, us(idleIn[0].ns)]).toEqual(['load_batch', 83_760]);

    const averages = JSON.parse(readFileSync(path.join(publicData, 'torch/key_averages.json'), 'utf8'))[name];
    const ours = summary.operators.map(({ name, calls, deviceNs }) => [name, { calls, selfDeviceUs: deviceNs / 1000 }]);
    expect(Object.fromEntries(ours)).toEqual(averages);
  });

  test('unitrace’s flows tie each of a B580’s commands to its call', () =>
    asRecording(path.join(publicData, 'recordings/unitrace_chrome_b580_a.json'), {}, (file) =>
      RecordingFile.use(file, ({ timeline }) => {
        const { spans } = timeline.annotations(timeline.index(), 0);
        const work = spans.filter(({ kind }) => kind !== 'host');
        const calls = work.map((span) =>
          timeline.flow(timeline.correlations(span.track, span)[0])?.launch.name.replace(/(Kernel|Copy)$/, ''),
        );
        expect(calls.sort()).toEqual([
          ...Array(144).fill('zeCommandListAppendLaunch'),
          ...Array(2).fill('zeCommandListAppendMemory'),
        ]);
      }),
    ));
});

test('a PyTorch trace of an Intel GPU gives its operators and its idle time', async () => {
  expect(await summarizeFile(XPU_STEP)).toMatchObject({
    gpuTime: [{ device: 'XPU 0', idleNs: 700_000, idleIn: [{ name: 'load_batch', ns: 660_000 }, {}, {}] }],
    operators: [
      { name: 'aten::mm', calls: 1, deviceNs: 200_000, shapes: [{ shapes: '[[64,32],[32,8]]' }] },
      { name: 'aten::bmm', calls: 1, deviceNs: 100_000 },
    ],
    hostCalls: [{ name: 'urEnqueueKernelLaunch', calls: 2, totalNs: 20_000 }],
  });
});

test('the ranks of one file are told apart', async () => {
  expect(await summarizeFile(casePath('unitrace_two_ranks.json'))).toMatchObject({
    ranks: [
      {
        rank: 0,
        waitNs: 810_000,
        kernels: [{ name: 'blur', totalNs: 100_000 }],
        hostCalls: [{ name: 'MPI_Allreduce' }],
      },
      { rank: 1, waitNs: 10_000, kernels: [{ name: 'blur', totalNs: 900_000 }] },
    ],
    findings: [{ kind: 'rank-imbalance' }],
  });
});

test.each(['csv', 'chrome'] as const)('a %s export keeps the ranks, and so the findings', async (format) => {
  const exported = path.join(temporaryFolder(), 'exported');
  await asRecording(casePath('unitrace_two_ranks.json'), {}, (file) => exportFile(file, exported, { format }));
  expect(await summarizeFile(exported)).toMatchObject({
    ranks: [{ rank: 0 }, { rank: 1, waitNs: 10_000 }],
    findings: [{ kind: 'rank-imbalance' }],
  });
});

test('the peak of an imported trace’s memory is each device’s, and not the host’s', async () => {
  const file = path.join(temporaryFolder(), 'memory.json');
  const level = (ts: number, device: number, bytes: number) => {
    const args = { 'Total Allocated': bytes, 'Total Reserved': 2 * bytes, 'Device Id': device };
    return { ph: 'i', cat: 'cpu_instant_event', name: '[memory]', pid: 1, tid: 1, ts, args };
  };
  // One peak lasts no time, and the other is the last event.
  const traceEvents = [level(1, 0, 10), level(2, -1, 999), level(3, 0, 50), level(3, 0, 20), level(9, 1, 70)];
  writeFileSync(file, JSON.stringify({ traceEvents }));
  expect((await summarizeFile(file)).memory).toMatchObject([
    { group: 'Memory of device 1', peakBytes: 70 },
    { group: 'Memory of device 0', peakBytes: 50 },
  ]);
});

test('several files are the ranks of one job, on one clock', async () => {
  const cwd = temporaryFolder();
  for (const rank of [0, 1]) {
    const text = readFileSync(XPU_STEP, 'utf8')
      .replace('1767225600000000000', `176722560000${rank}000000, "distributedInfo": {"rank": ${rank}}`)
      .replace('"dur": 200', `"dur": ${rank ? 800 : 200}`);
    writeFileSync(path.join(cwd, `${rank}.json`), text);
  }
  expect((await runCli(['summary', '1.json', '0.json', '--json'], { cwd })).json()).toMatchObject({
    gpuTime: [
      { rank: 0, startNs: 540_000, computeNs: 300_000 },
      { rank: 1, startNs: 1_540_000, computeNs: 900_000 },
    ],
    operators: [{ name: 'aten::mm', calls: 2, deviceNs: 1e6 }, {}],
    findings: [{ kind: 'rank-imbalance' }, { kind: 'host-bound' }],
    warnings: [],
  });
});

test('they are added to the library as one recording', async () => {
  const env = { ZESCOPE_DATA_DIR: temporaryFolder() };
  const { id, warnings } = (await runCli(['recordings', 'add', XPU_STEP, XPU_STEP, '--json'], { env })).json();
  expect(warnings).toEqual([expect.stringContaining('numbered in the order given')]);
  expect((await runCli(['summary', id, '--json'], { env })).json().ranks).toMatchObject([{ rank: 0 }, { rank: 1 }]);
});

test('idle time between counter queries promises no gain', async () => {
  const { findings } = await summarizeFile(casePath('unitrace_query_plus_timing.txt'));
  expect(findings.filter((finding) => 'worst' in finding)).toMatchObject([
    { speedup: null, advice: expect.stringContaining('queries') },
  ]);
});

test.each(['chrome', 'csv'] as const)('an export as %s is explained as its source is', async (format) => {
  const target = path.join(temporaryFolder(), 'out');
  await asRecording(XPU_STEP, {}, (file) => exportFile(file, target, { format }));
  const { gpuTime, operators, findings } = await summarizeFile(XPU_STEP);
  expect(await summarizeFile(target)).toMatchObject({ gpuTime, operators, findings });
  if (format === 'csv') return;
  const flows = JSON.parse(readFileSync(target, 'utf8')).traceEvents.filter(({ cat }) => cat === 'launch');
  expect(flows.map(({ ph, id, ts }) => `${ph} ${id} ${ts}`)).toEqual(['s 1 520', 'f 1 540', 's 2 1420', 'f 2 1440']);
});

/** A launch each 50 µs, in a range, and its kernel of 10 to 16 µs. */
const launches = (count: number) =>
  Array.from({ length: count }, (_, at) => {
    const span = (kind, name, startNs, ns, more) => {
      const times = { startNs: at * 50_000 + startNs, endNs: at * 50_000 + startNs + ns };
      return { kind, name, device: kind, tile: null, provenance: 'modelled', ...times, ...more };
    };
    return [
      span('host', 'solve', 0, 30_000, { role: 'range' }),
      span('host', 'launch', 1000, 2000, { role: 'launch', correlation: at + 1 }),
      span('kernel', `k${at % 3}`, 5000, 10_000 + (at % 7) * 1000, { correlation: at + 1 }),
    ];
  }).flat();
const onClock = (span) => ({ ...span, startNs: BigInt(span.startNs), endNs: BigInt(span.endNs) });

test('the sums that a recording keeps give what its spans do, for any range', async () => {
  const [file, spans] = [path.join(temporaryFolder(), 'long'), launches(20_000)];
  const fill = (contents) => (spans.forEach((span) => contents.span(onClock(span))), {});
  await createRecording(file, { name: '', owner: '', kind: 'import' }, fill, { zeroNs: 0n });
  const found = factsOf(TraceColumns.of(spans));
  for (const [startNs, endNs] of [
    [-1, 2e9],
    [-1, 0.9e9 + 7000],
    [0.1e9 + 7000, 0.1e9 + 90_000],
  ]) {
    const stored = RecordingFile.use(file, ({ timeline }) => explainRange(timeline.facts(), { startNs, endNs }));
    expect(stored).toEqual(explainRange(found, { startNs, endNs }));
  }
});

test('the live timeline is explained, and a kernel leads to its launch and back', async () => {
  const { app, api } = testApp();
  const live = app.get(liveTimeline);
  const shiftNs = live.place(0n);
  for (const span of launches(100)) live.span(onClock(span));
  const at = (startNs: number, endNs: number) => ({
    source: 'live',
    startNs: shiftNs + startNs,
    endNs: shiftNs + endNs,
  });

  expect(await api.call(getExplanation, { source: 'live' })).toMatchObject({ findings: [{ kind: 'launch-bound' }] });
  const { gpus } = await api.call(getActivity, { ...at(15_000, 30_000), pixels: 3 });
  expect(gpus).toMatchObject([{ idle: [{ idleNs: 15_000, name: 'solve' }] }]);
  const flow = { launch: { correlation: 2 }, work: [{ name: 'k1' }], callers: [{ name: 'solve' }] };
  const [host, kernel] = live.index().spanTracks.map(({ id }) => id);
  expect(await api.call(getFlows, { ...at(55_000, 66_000), track: kernel })).toMatchObject({ flows: [flow] });
  expect(await api.call(getFlows, { ...at(50_000, 80_000), track: host })).toMatchObject({ flows: [flow] });
});

test('steps and kernels get the energy of their share of each sample', async () => {
  const file = path.join(temporaryFolder(), 'powered');
  const where = { device: 'kernel', tile: null, provenance: 'modelled' };
  const fill = (contents) => {
    const columns = [{ name: 'Card energy', unit: 'J', type: 'f64', aggregation: 'sum' }];
    contents.declare({ ...where, deviceName: 'GPU', group: 'Power', kind: 'telemetry', periodNs: 50_000, columns });
    const [endNs, durationNs, joules] = [
      [50_000, 100_000],
      [50_000, 50_000],
      [5, 10],
    ].map((row) => new Float64Array(row));
    contents.append({ table: 'kernel/-/Power', baseNs: 0n, endNs, durationNs, columns: [joules] });
    for (const span of launches(2)) contents.span(onClock(span.role === 'range' ? { ...span, role: 'step' } : span));
    return {};
  };
  await createRecording(file, { name: '', owner: '', kind: 'live', command: ['app'], ranNs: 75_000 }, fill, {
    zeroNs: 0n,
  });
  const near = (joules: number) => ({ joules: expect.closeTo(joules) });
  expect(await summarizeFile(file)).toMatchObject({
    energy: [near(10)],
    steps: [near(3), near(6)],
    kernels: [near(2.2), near(1)],
  });
});

test('the sample trace says where its time went', async () => {
  const { stdout } = await runCli(['summary', 'sample-h100-training']);
  expect(stdout.split('\n\n')[1]).toMatch(/^host-bound, up to .* in load_batch\./);
  expect(stdout).toContain('GPU 0 (NVIDIA H100 80GB HBM3)');
});

test('a search counts its matches, finds them by time or position, and knows short names', async () => {
  const { app, api } = testApp();
  const live = app.get(liveTimeline);
  const shiftNs = live.place(0n);
  const spans = launches(450);
  spans[2].name = 'main::{lambda(sycl::_V1::handler&)#2}::operator()(sycl::_V1::handler&) const::{lambda()#1}';
  for (const span of spans) live.span(onClock(span));
  const search = async (text: string, where = {}) => {
    const { total, position, first, spans } = await api.call(searchSpans, { source: 'live', text, ...where });
    return [total, position, spans.at(position - first) && spans[position - first].startNs - shiftNs];
  };
  expect(await search('K1', { fromNs: shiftNs + 60_000 })).toEqual([150, 1, 205_000]);
  expect(await search('k1', { position: 149 })).toEqual([150, 149, 448 * 50_000 + 5000]);
  expect(await search('k1', { fromNs: shiftNs + 1e9 })).toEqual([150, 0, 55_000]);
  expect(await search('main lambda')).toEqual([1, 0, 5000]);
  expect(await search('%')).toEqual([0, 0, undefined]);
});
