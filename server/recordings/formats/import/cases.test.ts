// Small files in the shapes that real tools write. Each expected value follows from the file's own numbers.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli, temporaryFolder } from '../../../testing/app.ts';
import { asRecording, summarizeFile } from '../../any-file.ts';
import { exportFile } from '../../export.ts';
import { casePath } from '../testing/read.ts';

const called = (...rows: [string, number, number][]) =>
  rows.map(([name, calls, totalNs]) => ({ name, calls, totalNs }));
const says = (text: string) => [expect.stringContaining(text)];

async function exportedRows(file: string): Promise<Record<string, string>[]> {
  const target = path.join(temporaryFolder(), 'out.csv');
  await asRecording(file, {}, (recording) => exportFile(recording, target, { format: 'csv' }));
  return parse(readFileSync(target), { columns: true });
}

test.each(
  Object.entries({
    'kineto_xpu_metrics.json': {
      kernels: called(['sharpen', 1, 300_000], ['blur', 1, 100_000]),
      series: [
        { name: 'GpuTime', aggregate: 400_000 },
        { name: 'XVE_ACTIVE', unit: '%', min: 60, max: 80, mean: 70, aggregate: 65 },
      ],
      durationNs: 1_300_000,
    },
    'clintercept.json': {
      kernels: called(['blur', 2, 1_000_000], ['clEnqueueWriteBuffer', 1, 20_000]),
      spans: { kernel: 2, copy: 1, host: 1 },
    },
    'kineto_zero_times.json': {
      kernels: called(['blur', 2, 200_000]),
      durationNs: 300_000,
      warnings: says('left out: 2'),
    },
    'kineto_host_only.json': { kernels: [], warnings: says('launch calls but no timed device events') },
    'unitrace_two_tiles.json': { kernels: called(['blur', 1, 410_000]) },
    'unitrace_two_ranks.json': { kernels: called(['blur', 2, 1_000_000]), spans: { kernel: 2, sync: 2 } },
    'async_same_id.json': { kernels: called(['sharpen', 1, 90_000], ['blur', 1, 30_000]) },
    'begin_end_unsorted.json': { kernels: called(['sharpen', 1, 50_000], ['blur', 1, 30_000]) },
    'unitrace_query_lost.csv': {
      kernels: called(['blur', 2, 4000]),
      durationNs: 102_000,
      warnings: says('ReportLost'),
    },
    'unitrace_query_wrap.csv': { durationNs: 10e6, warnings: says('wrap every 343.6 s') },
    'unitrace_query_plus_timing.txt': {
      deviceTiming: called(['blur', 2, 4000], ['fill', 1, 1000]),
      kernelProperties: [{ name: 'blur', simdWidth: 16, spillBytes: 4096, registers: 128 }, { spillBytes: 0 }],
    },
    'unitrace_host_timing.txt': {
      kernels: [],
      hostCalls: called(['zeEventHostSynchronize', 2, 6000], ['zeMemAllocDevice', 1, 1000]),
    },
    'unitrace_submission.txt': { kernels: called(['blur', 2, 4000]), submissions: [{ appendNs: 500, submitNs: 900 }] },
    'unitrace_device_timeline.txt': { kernels: called(['blur', 2, 5000]), durationNs: 6000 },
    'threads_thousands_points.csv': { threads: { count: 4, invalid: 0, spanCycles: 11_890 } },
    'nvidia_smi_reasons.csv': {
      format: { id: 'nvidia-smi' },
      throttles: [{ name: 'sw_power_cap', episodes: 1, totalNs: 2e9 }],
    },
    'nvidia_smi_no_index.csv': { series: [{ mean: 50 }, { mean: 150 }] },
    'xpu_smi_idle_na.csv': {
      throttles: [{ name: 'Average Power Excursion', totalNs: 2e9 }],
      warnings: [expect.stringMatching(/98 %.*only 2 of 8 rows.*24.5 %/)],
    },
    'xpu_smi_terawatt.csv': { series: [{ mean: 40, missing: 1 }], warnings: says('impossible') },
  }),
)('%s', async (name, expected) => {
  const right = { warnings: [], devices: [], ...expected };
  expect(await summarizeFile(casePath(name))).toMatchObject(right);
  expect(await asRecording(casePath(name), {}, summarizeFile)).toMatchObject(right);
});

test.each([
  ['threads_seconds.csv', /Line 2 has "0.000010".*whole cycles/],
  ['xpu_smi_thousands.tsv', /Line 2 has "1,600".*ambiguous.*1.6 or 1600/],
])('%s is refused with the cause', async (name, message) => {
  await expect(summarizeFile(casePath(name))).rejects.toThrow(message);
});

test('the midnight after a change of the clock is no gap', async () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = casePath('xpu_smi_clock_change.csv');
  expect(await summarizeFile(file)).toMatchObject({ durationNs: 4e9, gaps: [], warnings: [] });
  expect((await exportedRows(file))[0]).toMatchObject({ record: 'origin', detail: '2026-10-25T22:59:57.000Z' });
});

test('a PyTorch trace keeps its late names, its shapes and its date, and starts at its earliest event', async () => {
  const file = casePath('kineto_xpu_step.json');
  const rows = await exportedRows(file);
  expect(rows.find(({ record }) => record === 'origin')).toMatchObject({ detail: '2026-01-01T00:00:04.999Z' });
  expect(rows.find(({ record }) => record === 'kernel')).toMatchObject({
    device: 'XPU 0',
    group: 'Stream 3',
    start_ns: '540000',
  });
  expect(JSON.parse(rows.find(({ name }) => name === 'aten::mm')!.detail)['Input Dims']).toBe('[[64,32],[32,8]]');
  expect(rows.find(({ name }) => name === 'Memory allocated')).toMatchObject({ value: '2048', unit: 'bytes' });
  const { kernels } = await summarizeFile(file, { startNs: 500e3, endNs: 800e3 });
  expect(kernels).toMatchObject(called(['gemm_kernel', 1, 200_000]));
});

test('zero is at the earliest launch of a file that lists it last, also through a pipe', async () => {
  const [file, pipe] = ['reversed', 'pipe'].map((name) => path.join(temporaryFolder(), name));
  writeFileSync(
    file,
    `${readFileSync(casePath('unitrace_device_timeline.txt'), 'utf8').split('\n').reverse().join('\n')}\n`,
  );
  execFileSync('mkfifo', [pipe]);
  execFile('cp', [file, pipe]);
  expect((await exportedRows(pipe)).map(({ start_ns }) => start_ns).sort()).toEqual(['0', '3000']);
});

test.each([
  ['unitrace_query_plus_timing.txt', /timing table.*4 µs[^\n]*blur.*Spills.*4 KiB +blur/s],
  ['xpu_smi_idle_na.csv', /Throttled for 2 s \(1 episode\): Average Power Excursion/],
])('`zescope summary %s` shows it all', async (name, text) => {
  expect((await runCli(['summary', casePath(name)])).stdout).toMatch(text);
});

async function rowsOf(events: object[]): Promise<Record<string, string>[]> {
  const file = path.join(temporaryFolder(), 'trace.json');
  writeFileSync(file, JSON.stringify({ traceEvents: events }));
  const again = path.join(temporaryFolder(), 'again.json');
  await asRecording(file, {}, (recording) => exportFile(recording, again, { format: 'chrome' }));
  const [rows, reimported] = [await exportedRows(file), await exportedRows(again)];
  expect(reimported).toEqual(rows);
  return rows;
}

test('each of unitrace’s launches keeps its own id, and is tied to its own call', async () => {
  const ids = [8, 9, 10, 11, 12];
  const events = ids.flatMap((id) => {
    const flow = { name: 'dep', cat: `Flow_H2D_${id}_7`, id };
    return [
      { ph: 'X', pid: 7, tid: 7, cat: 'cpu_op', name: 'zeCommandListAppendLaunchKernel', ts: 100 * id, dur: 2 },
      { ph: 's', pid: 7, tid: 7, ts: 100 * id, ...flow },
      { ph: 'X', pid: 1, tid: 1, cat: 'gpu_op', name: 'blur', ts: 100 * id + 5, dur: id, args: { id: `${id}` } },
      { ph: 't', pid: 1, tid: 1, ts: 100 * id + 5, ...flow },
    ];
  });
  const rows = await rowsOf(events);
  const [calls, kernels] = ['host', 'kernel'].map((kind) => rows.filter(({ record }) => record === kind));
  expect(kernels.map(({ detail }) => JSON.parse(detail).id)).toEqual(ids);
  const links = kernels.map(({ value }) => value);
  expect([calls.map(({ value }) => value), new Set(links).size]).toEqual([links, 5]);
});

test('PyTorch’s memory events are put in order for each device, whichever thread wrote them', async () => {
  const events = [4, 5, 6, 1, 2, 3].map((ts) => {
    const args = { 'Total Allocated': 100 * ts, 'Device Id': ts % 2 };
    return { ph: 'i', cat: 'cpu_instant_event', name: '[memory]', pid: 1, tid: ts > 3 ? 1 : 2, ts, args };
  });
  const rows = await rowsOf(events);
  const valuesOf = (device: number) =>
    rows.filter(({ name }) => name === `Memory of device ${device} allocated`).map(({ value }) => Number(value));
  expect([valuesOf(0), valuesOf(1)]).toEqual([
    [200, 400, 600],
    [100, 300, 500],
  ]);
});
