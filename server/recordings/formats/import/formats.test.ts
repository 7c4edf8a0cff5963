import { describe, expect, test } from 'vitest';
import { fixture, read } from '../testing/read.ts';

const totals = ({ kernels }) => kernels.map(({ name, calls, totalNs }) => [name, calls, totalNs]);

describe('unitrace and oneprof', () => {
  test('samples follow the program’s output, with a section for each device', async () => {
    const found = await read(fixture('sampled.txt'));
    expect(found.warnings).toEqual([]);
    // (10.5 + 3 × 30.5 + 50.5 + 0.5) / 6
    expect(found.find('XVE_ACTIVE')).toMatchObject({
      unit: '%',
      count: 4,
      mean: 23,
      aggregate: 25.5,
      provenance: 'imported',
    });
    expect(found.find('L3_BYTE_READ')).toMatchObject({ count: 3, missing: 1, min: 0, aggregate: 400 });
    expect(found.find('QueryBeginTime').aggregate).toBeNull();
    expect(found.find('XVE_ACTIVE', '1')).toMatchObject({ count: 1, max: 80.25 });
    expect(totals(found)).toEqual([
      ['saxpy<float, 2>', 2, 5000],
      ['blur', 1, 2000],
    ]);
  });

  test('a launch on two tiles is one call, as long as its longer half', async () => {
    const found = await read(fixture('query.csv'));
    expect(totals(found)).toEqual([
      ['=scale<int, 4>', 1, 3000],
      ['add[SIMD16 {4; 1; 1} {8; 1; 1}]', 1, 1200],
    ]);
    expect(found.find('XVE_ACTIVE', '0', 0)).toMatchObject({ count: 2, mean: 45, aggregate: 55 });
    expect(found.find('L3_HIT', '0', 1).aggregate).toBe(9);
  });

  test('stalls are counted by address, and kernels come from the timing table', async () => {
    const found = await read(fixture('stalls.txt'));
    expect(found.series.map(({ name, aggregate }) => [name, aggregate])).toEqual([
      ['Active', 10],
      ['SbidStall', 260],
    ]);
    expect(found.kernels).toEqual([{ name: 'spin', calls: 3, totalNs: 6000, meanNs: 2000, minNs: 1000, maxNs: 3000 }]);
    expect(found.warnings).toEqual([]);
  });

  test('an unquoted name may hold commas, but a row with a number too many is left out', async () => {
    const found = await read('Kernel,Device,SubDeviceId,GpuTime[ns]\nf<a, b>,1,0,50\ng,1,0,7,9\n');
    expect(totals(found)).toEqual([['f<a, b>', 1, 50]]);
    expect(found.warnings).toEqual(['Line 3 was left out: it has 5 cells where its header has 4.']);
  });

  test('samples in a block for each launch belong to the kernel that heads it', async () => {
    const found = await read(fixture('launch-blocks.txt'));
    expect(found.warnings).toEqual([]);
    expect(found.find('XVE_ACTIVE')).toMatchObject({ group: 'Sampled metrics', count: 4, mean: 40.25 });
    expect(totals(found)).toEqual([
      ['scan<int, 8>', 2, 3000],
      ['fill', 1, 1000],
    ]);
  });

  test('queries and stalls in such blocks are tables', async () => {
    const query = await read(
      'Kernel, GlobalInstanceId\n"k", 1\nSubDeviceId, GpuTime[ns], QueryBeginTime[ns], ReportReason\n0, 10, 5, 0\n1, 30, 5, 0\n',
    );
    expect(totals(query)).toEqual([['k', 1, 30]]);
    expect(query.find('GpuTime', '0', 1)).toMatchObject({ group: 'Kernel metrics', max: 30 });

    const header = 'Source,Offset,Instruction,Dependency,Active[Events],SendStall[Events]';
    const stalls = await read(
      `Kernel,Pid,KernelId\n"a",9,1\n${header}\n"a.cl:3",0x10,"add r1, r2","NA",4,7\n` +
        `Kernel,Pid,KernelId\n"b",9,2\n${header}\n"NA",0x20,"unknown","NA",1,20\n`,
    );
    expect(stalls.warnings).toEqual([]);
    expect(stalls.series.map(({ name, aggregate }) => [name, aggregate])).toEqual([
      ['Active', 5],
      ['SendStall', 27],
    ]);
  });

  test('a launch on two tiles is one call in a timing table and in a timeline', async () => {
    const table = 'Kernel, Calls, Time (ns)\n"Tile #0: k", 2, 800\n"Tile #1: k", 2, 820\n';
    expect(totals(await read(table))).toEqual([['k', 2, 820]]);
    const line = (end: number) => `Thread 5 Device 9 : "k" [ns] 10 (append) 20 (submit) 100 (start) ${end} (end)\n`;
    expect(totals(await read(line(500) + line(510)))).toEqual([['k', 1, 410]]);
  });

  test('onetrace’s timeline and its log of calls', async () => {
    const found = await read(
      '>>>> [100] clFinish: commandQueue = 0x55\n' +
        'Device Timeline (queue: 0x55): f<int><3> [ns] = 10 (queued) 20 (submit) 130 (start) 180 (end)\n' +
        '<<<< [200] clFinish [100 ns] -> CL_SUCCESS (0)\nDevice Timeline (queue: 0x55): f [ns] = 210 (queued) 2',
    );
    expect(totals(found)).toEqual([['f<int>', 1, 50]]);
    expect(found).toMatchObject({ durationNs: 100, spans: { host: 1 }, warnings: [expect.stringContaining('Line 4')] });
  });

  test('a launch that oneprof reports in two ways counts once, with its own time', async () => {
    const intervals =
      '== Raw Kernel Intervals ==\nKernel,SubDeviceId,Time[ns],Start[ns],End[ns],\nk,0,150,1020,1170,\n';
    for (const metrics of [
      '== Kernel Metrics ==\nKernel,SubDeviceId,GpuTime[ns],QueryBeginTime[ns],ReportReason,\nk,0,100,1100,1,\nk,0,100,1200,1,\n',
      '== Aggregated Metrics ==\nKernel,SubDeviceId,KernelTime[ns],GpuTime[ns],QueryBeginTime[ns],\nk,0,150,200,1100,\n',
    ]) {
      const found = await read(intervals + metrics);
      expect([totals(found), found.spans]).toEqual([[['k', 1, 150]], { kernel: 1 }]);
    }
  });

  test('oneprof’s raw samples and kernel intervals are joined', async () => {
    const found = await read(
      '== Raw Metrics ==\nSubDeviceId,GpuTime[ns],QueryBeginTime[ns],ReportReason,\n0,100,1100,1,\n0,100,1200,1,\n' +
        '== Raw Kernel Intervals ==\nKernel,SubDeviceId,Time[ns],Start[ns],End[ns],\nk,0,150,1020,1170,\n',
    );
    expect(found).toMatchObject({ durationNs: 200, kernels: [{ name: 'k', totalNs: 150 }] });
  });
});

describe('xpu-smi', () => {
  test('interleaved devices cross midnight, and missing cells stay missing', async () => {
    const found = await read(`${fixture('xpu-smi.csv')}^C`);
    expect(found).toMatchObject({ format: 'xpu-smi', durationNs: 4e9, spans: { throttle: 1 } });
    expect(found.warnings).toEqual([expect.stringContaining('covers only 2 of 3 rows')]);
    expect(found.find('GPU Utilization', '0', 0)).toMatchObject({
      count: 2,
      missing: 1,
      min: 30,
      mean: 45,
      aggregate: 50,
    });
    expect(found.find('GPU Utilization', '1')).toMatchObject({ count: 2, missing: 1, mean: 15 });
    expect(found.find('GPU Core Temperature')).toMatchObject({ unit: '°C', max: 91 });
    expect(found.find('GPU Power').aggregate).toBe((100.5 + 110.5 + 2 * 130.5) / 4);
  });

  test.each([
    ['2025/12/31 23:59:59.500', '2026/01/01 00:00:01.500'],
    ['2025-12-31T23:59:59.500Z', '2026-01-01T01:00:01.500+01:00'],
    ['12/31/2025 11:59:59 PM', '1/1/2026 12:00:01 AM'],
    ['59:59.5', '00:01.5'],
  ])('version 2 with times such as %s', async (first, second) => {
    const found = await read(`Timestamp, DeviceId, name, power.draw (W)\n${first}, 0, Arc, 5\n${second}, 0, Arc, 7\n`);
    expect(found.series).toMatchObject([{ name: 'power.draw', unit: 'W', count: 2, mean: 6 }]);
    expect(found.durationNs).toBe(4e9);
  });

  test('version 2 as lines of JSON', async () => {
    const found = await read(fixture('xpu-smi.jsonl'));
    expect(found).toMatchObject({ format: 'xpu-smi-json', durationNs: 2e9 });
    expect(found.find('power.draw')).toMatchObject({ count: 2, mean: 105.5 });
    expect(found.find('utilization.gpu')).toMatchObject({ count: 1, missing: 1, min: 40 });
    expect(found.find('power.draw', '1').max).toBe(20);
  });

  test('a long silence is a gap, not one long sample', async () => {
    const found = await read('Timestamp,DeviceId,P (W)\n10:00:00,0,1\n10:00:01,0,1\n10:05:01,0,4\n');
    expect(found.gaps).toMatchObject([{ startNs: 2e9, endNs: 301e9, reason: 'not-sampled' }]);
    expect(found.find('P').aggregate).toBe(2);
  });

  test('a pause before the second row is a gap too', async () => {
    const found = await read('Timestamp,DeviceId,P (W)\n10:00:00,0,4\n10:05:00,0,1\n10:05:01,0,1\n');
    expect([found.gaps.length, found.find('P').aggregate]).toEqual([1, 2]);
  });

  test.each([
    ['forwards', '2026-03-29 01:59:58', '2026-03-29 01:59:59', '2026-03-29 03:00:00'],
    ['back', '02:59:58', '02:59:59', '02:00:00'],
  ])('a clock that is put %s leaves rows 1 s apart', async (_, ...times) => {
    const found = await read(`Timestamp,DeviceId,P (W)\n${times.map((time) => `${time},0,1\n`).join('')}`);
    expect(found).toMatchObject({ durationNs: 3e9, gaps: [], warnings: [expect.stringContaining('daylight')] });
  });

  test.each([
    [['10:20:00', '10:20:01', '11:20:02'], 3603],
    [['10:00:00', '11:00:00', '12:00:00'], 3 * 3600],
    [['01/02/2026 10:00:00', '01/02/2026 10:00:01', '02/02/2026 10:00:01'], 86_402],
    [['Jan 31, 2026 10:00:00', 'Jan 31, 2026 10:00:01', 'Feb 2, 2026 10:00:01'], 2 * 86_400 + 2],
  ])('the hours and days between %j are kept', async (times, seconds) => {
    const found = await read(`Timestamp,DeviceId,P (W)\n${times.map((time) => `"${time}",0,1\n`).join('')}`);
    expect(found.durationNs).toBe(seconds * 1e9);
  });

  test('text in a cell counts as missing, with its line', async () => {
    const found = await read('Timestamp,DeviceId,P (W)\n10:00:00,0,busy\n10:00:01,0,3\n');
    expect(found.find('P')).toMatchObject({ count: 1, missing: 1, min: 3 });
    expect(found.warnings).toEqual([expect.stringContaining('Line 2 has "busy"')]);
  });
});

describe('nvidia-smi', () => {
  test('cells have units, and the mask of reasons gives bands', async () => {
    const found = await read(fixture('nvidia-smi.csv'));
    expect(found).toMatchObject({ format: 'nvidia-smi', warnings: [] });
    expect(found.series.slice(0, 3).map(({ name, unit, mean }) => [name, unit, mean])).toEqual([
      ['utilization.gpu', '%', 50],
      ['temperature.gpu', '°C', 40],
      ['power.draw', 'W', 160.5],
    ]);
    expect(found.find('power.draw', '1')).toMatchObject({ deviceName: 'Example GPU', count: 1, missing: 1 });
    expect(found.throttles).toEqual([{ name: 'sw_power_cap, sw_thermal_slowdown', episodes: 1, totalNs: 1e9 }]);
  });

  test('several GPUs that no column tells apart are refused', async () => {
    await expect(read(fixture('nvidia-smi.csv').replace(/, (index|0|1),/g, ','))).rejects.toThrow('which GPU');
  });

  test('a log with no timestamp is a table', async () => {
    const found = await read('uuid, memory.used [MiB]\nGPU-a, 1 MiB\nGPU-b, 8 MiB\nGPU-a, 3 MiB\n');
    expect([found.durationNs, found.find('memory.used', 'GPU-a').mean]).toEqual([null, 2]);
  });
});

describe('intel_gpu_top', () => {
  test('JSON without brackets or commas, with clients and numbers in strings', async () => {
    const found = await read(fixture('gpu-top.txt'));
    expect(found).toMatchObject({ durationNs: 4e9, warnings: [] });
    expect(found.find('frequency.actual')).toMatchObject({ unit: 'MHz', mean: 500, aggregate: 600 });
    expect(found.find('engines.Render/3D/0.busy')).toMatchObject({ count: 1, missing: 1, min: 40 });
    expect(found.find('engine-classes.Video.busy')).toMatchObject({
      group: 'player {1} (pid 42, client 7)',
      max: 12.5,
    });
  });

  test('CSV has no times, and is given none', async () => {
    const found = await read(fixture('gpu-top.csv'));
    expect(found.find('Freq MHz act')).toMatchObject({ unit: 'MHz', mean: 700 });
    expect(found.series.map(({ name }) => name)).toEqual([
      'Freq MHz req',
      'Freq MHz act',
      'IRQ',
      'RC6',
      'Power W gpu',
      'RCS',
      'RCS se',
      'RCS wa',
    ]);
    expect(found.warnings).toEqual([expect.stringContaining('has no times')]);
    expect(found.durationNs).toBeNull();
  });
});

describe('Chrome traces', () => {
  test('device work, host calls and counters, and nothing outside traceEvents', async () => {
    const found = await read(fixture('trace.json'));
    expect(totals(found)).toEqual([
      ['gemm', 2, 10_000],
      ['clEnqueueReadBuffer', 1, 1000],
    ]);
    expect(found).toMatchObject({ spans: { kernel: 2, copy: 1, host: 1 }, durationNs: 30_000, warnings: [] });
    expect(found.series).toMatchObject([{ name: 'memory used', count: 2, mean: 20 }]);
  });

  const slice = (tid: string | number, name: string, ts: number, dur: number) => ({
    ph: 'X',
    pid: 7,
    tid,
    name,
    ts,
    dur,
  });

  test.each([
    ['onetrace, by queue', 'start_time', [slice('0x55a9', 'blur', 20, 5)]],
    ['onetrace, by kernel', 'start_time', [slice('blur', 'blur', 20, 5)]],
    [
      'onetrace, in stages',
      'start_time',
      [slice('1.1.0x55', 'blur (Appended)', 2, 18), slice('1.1.0x55', 'blur (Executed)', 20, 5)],
    ],
    [
      'the Intercept Layer, in stages',
      'clintercept_start_time',
      [slice(3.1, 'blur (Queued)', 2, 18), slice(3.1, 'blur (Execution)', 20, 5)],
    ],
  ])('%s has kernels without categories', async (_, name, events) => {
    const found = await read(JSON.stringify([{ ph: 'M', pid: 7, name }, slice(7, 'clFinish', 1, 30), ...events]));
    expect(totals(found)).toEqual([['blur', 1, 5000]]);
  });

  test('counters that are out of order are sorted, and the last holds to the end', async () => {
    const counter = (ts: number, value: number) => ({ ph: 'C', pid: 7, name: 'n', ts, args: { value } });
    const found = await read(JSON.stringify([counter(10, 5), counter(0, 1), slice(7, 'f', 0, 40)]));
    expect(found).toMatchObject({ durationNs: 40_000, series: [{ aggregate: 4 }], warnings: [] });
  });

  test('a crashed program’s list is open, and a broken event costs only itself', async () => {
    const event = '{"ph":"X","cat":"gpu_op","name":"k","pid":1,"tid":1,"ts":"5","dur":2}';
    const found = await read(`[${event},\n{"ph":"X","name":"a"b","ts":1},\n${event},\n{"ph":"B","ts":9},\n`);
    expect(totals(found)).toEqual([['k', 2, 4000]]);
    expect(found.warnings.join()).toMatch(/Object 2 was left out.*list never ends.*never end/);
  });
});

describe('thread tables', () => {
  test('counters keep all 64 bits, and a record that never ran is invalid', async () => {
    const { threads } = await read(fixture('threads.csv'));
    expect(threads).toMatchObject({ count: 4, invalid: 1, cycles: { median: 200, max: 300 } });
    expect((await read('start,end\n9007199254740993,9007199254741094\n')).threads!.cycles.max).toBe(101);
  });

  test('a missing core is not core 0', async () => {
    const found = await read('Start;End;Core\n1;5;3\n2;9;\n');
    expect(found.threads).toMatchObject({ count: 2, invalid: 1 });
    expect(found.warnings).toEqual([expect.stringContaining('its core is missing')]);
  });

  test('counters that a spreadsheet rounded are refused', async () => {
    await expect(read('start,end\n3.07245E+10,3.07247E+10\n')).rejects.toThrow('lost its last digits');
  });
});

test.each([
  ['', /empty/],
  ['name,age\nada,36\n', /starts with "name,age".*unitrace.*xpu-smi.*Thread table/],
  [' Freq MHz      IRQ RC6\n req  act       /s   %\n 300  250       12  90\n', /intel_gpu_top.*-c or -J/],
  ['Timestamp     DeviceId  power.draw (W)\n10:00:00.000         0           20.00\n', /xpu-smi.*--file/],
  ['Timestamp,DeviceId,P (W)\n10:00:02,0,1\n10:00:01,0,1\n10:00:00,0,1\n', /not in the order of their times/],
  ['PAR1\0\0', /Parquet/],
  ['PK\x03\x04\0', /save it as CSV/],
  ['Timestamp, DeviceId, GPU Power (W)\n', /no whole row/],
])('%j is refused with a reason', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
});

test('a line without end is refused, not gathered', async () => {
  await expect(read(`start,end\n${'1'.repeat(2 ** 24 + 2 ** 22)}`, 2 ** 22)).rejects.toMatchObject({ kind: 'limit' });
});
