// Observations written on paper, for the differences that the simulated driver cannot be made to show.
import { describe, expect, test } from 'vitest';
import { refutedBy } from '../testing/judge.ts';
import { workloadAnswer } from '../workload.ts';
import { alignment } from './alignment.ts';
import { catalogue } from './catalogue.ts';
import { intrinsics } from './intrinsics.ts';
import { kernel } from './kernel.ts';
import { load } from './load.ts';
import { probes } from './probes.ts';
import { query } from './query.ts';
import { sensors } from './sensors.ts';
import { stream } from './stream.ts';
import { sysmanIdentity } from './sysman-identity.ts';
import { timer } from './timer.ts';

const MS = 1e6;
const times = <Item>(length: number, make: (at: number) => Item) => Array.from({ length }, (_, at) => make(at));
const rows = (length: number, periodNs: number, value: (at: number) => number) =>
  times(length, (at) => ({ endNs: (at + 1) * periodNs, durationNs: periodNs, value: value(at) }));

test('a catalogue without times, known names or sound types differs in each', () => {
  const metrics = [{ name: 'Load', unit: '', kind: 'event', aggregation: 'sum', description: 'The average load.' }];
  const groups = [{ name: 'Odd', sampling: 'time', source: 'oa', domain: 0, metrics: [0] }];
  const tiles = [
    { metrics, groups },
    { metrics, groups: [] },
  ];
  expect(refutedBy(catalogue, tiles)).toEqual(['report-columns', 'preset-names', 'metric-types', 'tile-catalogues']);
});

describe('a stream', () => {
  function streamed({ granted = MS, step = MS, clocks = (_: number) => 1e6, busy = 50, askedNs = 10 * MS, gaps = [] }) {
    const series = (name: string, unit: string, value) => ({ name, unit, tile: null, samples: rows(10, MS, value) });
    return {
      streams: [{ group: 'G', tile: null, state: 'running', requestedPeriodNs: MS, grantedPeriodNs: granted }],
      series: [
        series('GpuTime', 'ns', () => MS),
        series('QueryBeginTime', 'ns', (at) => at * step),
        series('GpuCoreClocks', 'cycles', clocks),
        series('AvgGpuCoreFrequencyMHz', 'MHz', () => 1000),
        series('GpuBusy', '%', () => busy),
      ],
      askedNs,
      readNs: askedNs + MS,
      gaps,
    };
  }

  test.each([
    [{}, []],
    [{ gaps: [{ reason: 'dropped', message: 'Dropped', lostRows: 3 }] }, ['streamer-works']],
    [{ granted: 851_968 }, ['granted-period']],
    [{ step: 2 * MS }, ['report-steps']],
    [{ askedNs: 200 * MS }, ['report-clock']],
    [{ askedNs: 2 * MS }, ['report-clock']],
    [{ clocks: (at) => (at + 1) * 1e6 }, ['counts-per-report']],
    [{ busy: 400 }, ['percentages']],
  ])('%o refutes %o', (change, ids) => expect(refutedBy(stream, streamed(change))).toEqual(ids));
});

test('a card that Sysman knows by another UUID, or with other tiles, differs', () => {
  const listed = (uuid: string, tileUuids: string[]) =>
    refutedBy(sysmanIdentity, { device: { uuid: 'a', tiles: 1 }, sysman: { cards: [{ uuid, tileUuids }] } });
  expect([listed('a', []), listed('b', []), listed('a', ['x', 'y'])].map(({ length }) => length)).toEqual([0, 1, 1]);
});

describe('sensors', () => {
  function sensed({ watts = 100, joules = 20, mhz = 2000, used = 5, read = 50, percent = 50 }) {
    const sensor = (kind: string, readings: object) => ({
      kind,
      name: 'S',
      tile: null,
      readings: Object.fromEntries(Object.entries(readings).map(([quantity, value]) => [quantity, { value }])),
    });
    const series = (group: string, label: string, value: number) => ({
      group,
      name: `S ${label}`,
      tile: null,
      samples: rows(5, 200 * MS, () => value),
    });
    return {
      card: {
        status: { state: 'ok' },
        absent: {},
        sensors: [
          sensor('power', { sustainedLimit: 200 }),
          sensor('frequency', { hardwareMax: 2400 }),
          sensor('memory', { memorySize: 8, maxBandwidth: 100 }),
          sensor('engine', {}),
        ],
      },
      series: [
        series('Power', 'power', watts),
        series('Power', 'energy', joules),
        series('Frequency', 'actual frequency', mhz),
        series('Memory', 'used', used),
        series('Memory', 'read bandwidth', read),
        series('Engines', 'utilization', percent),
      ],
      gaps: [],
      launches: [{ startNs: 0n, durationNs: 500 * MS }],
    };
  }

  test.each([
    [{}, []],
    [{ mhz: 2600 }, ['frequency-unit']],
    [{ watts: 0.1, joules: 0.02 }, ['energy-unit']],
    [{ joules: 0.02 }, ['energy-timestamp']],
    [{ mhz: 2 }, ['frequency-unit']],
    [{ used: 9 }, ['memory-use']],
    [{ read: 50 * 32 }, ['bandwidth-unit']],
    [{ percent: 50 / 19.2 }, ['engine-activity']],
    [{ percent: 50 * 19.2 }, ['engine-activity']],
  ])('%o refutes %o', (change, ids) => {
    expect([sensors, load].flatMap((experiment) => refutedBy(experiment, sensed(change)))).toEqual(ids);
  });
});

test('one wrong value, or a wrong sum, refutes the known answer', () => {
  const out = workloadAnswer();
  const total = out.reduce((sum, word) => (sum + word) >>> 0);
  const outputs = [
    { out, total },
    { out: out.with(4095, 0), total },
    { out, total: 0 },
  ];
  expect(outputs.map((seen) => refutedBy(kernel, seen).length)).toEqual([0, 1, 1]);
});

describe('the timer', () => {
  // A tick is a microsecond. Each launch is called at a whole second, and waited for during 10 ms.
  const stamped = ({ hostOffsetNs = 0n, kernelOffset = 0n, length = 9000n, bits = 32 }) => ({
    timer: { ticksPerSecond: 1e6, timestampBits: 36, kernelTimestampBits: bits },
    launches: [1n, 2n].map((second) => ({
      beforeNs: second * 10n ** 9n,
      afterNs: second * 10n ** 9n + 10_000_000n,
      elapsedNs: 10 * MS,
      anchor: { hostNs: second * 10n ** 9n + hostOffsetNs, ticks: second * 10n ** 6n },
      startTicks: second * 10n ** 6n + kernelOffset + 100n,
      endTicks: second * 10n ** 6n + kernelOffset + 100n + length,
    })),
  });

  test.each([
    [{}, []],
    [{ hostOffsetNs: 238_000_000n }, ['host-clock']],
    [{ kernelOffset: 50_000n }, ['timestamp-widths']],
    [{ bits: 24 }, ['timestamp-widths']],
    [{ length: 900n }, ['kernel-duration']],
  ])('%o refutes %o', (change, ids) => expect(refutedBy(timer, stamped(change))).toEqual(ids));
});

test.each([
  [0, 60, 'holds'],
  [1, 60, 'holds'],
  [5, 60, 'differs'],
  [-12, 60, 'differs'],
  [0, 0, 'differs'],
])('activity %d ms after its launches, at %d %%, %s', (lateMs, level, verdict) => {
  const launches = [100, 200, 300].map((ms) => ({ startNs: ms * MS, durationNs: 15 * MS }));
  const activity = rows(390, MS, (ms) => (ms > 50 && (ms - lateMs) % 100 < 15 ? level : 0));
  expect(refutedBy(alignment, { metric: 'XVE_ACTIVE', activity, launches })).toHaveLength(verdict === 'holds' ? 0 : 1);
});

test.each([
  [{}, []],
  [{ GpuTime: 4 * MS }, ['query-interval']],
  [{ CsThreads: 128 }, ['query-counts']],
  [{ ReportLost: undefined }, ['query-works']],
])('a query with %o refutes %o', (change, ids) => {
  const values = Object.entries({ GpuTime: 9 * MS, CsThreads: 256, ReportLost: 0, ...change });
  const report = values.flatMap(([name, value]) => (value === undefined ? [] : { name, value }));
  const launch = { durationNs: 8 * MS, raw: { stamps: { elapsedNs: 10 * MS } } };
  expect(refutedBy(query, { group: 'G', report, launch, simdWidth: 16 })).toEqual(ids);
});

describe('a survey', () => {
  // Two work-groups of 100 at SIMD32, on 4 EUs of 2 threads. Each EU's counter has an origin of its own.
  const thread = (at: number) => ({
    ...{ group: at >> 2, lanes: at % 4 === 3 ? 4 : 32, activeLanes: at % 4 === 3 ? 4 : 32, width: 32 },
    ...{ slice: 0, dualSubslice: at >> 2, subslice: 0, eu: (at >> 1) % 2, slot: at % 2, hardwareThread: at },
    ...{ start: BigInt(at >> 1) << 40n, end: (BigInt(at >> 1) << 40n) + 500n },
  });
  const survey = (change: (one, at: number) => object, rest = {}) => ({
    hardware: { cores: 4, slotsPerCore: 2, coresPerCluster: 2, cyclesPerSecond: 1e9 },
    ...{ simdWidth: 32, groups: 2, durationNs: 1000, solos: [{ cycles: 9e6, durationNs: 10 * MS }] },
    threads: times(8, (at) => ({ ...thread(at), ...change(thread(at), at) })),
    ...rest,
  });

  test.each([
    ['nothing', survey(() => ({})), []],
    ['another width', survey(() => ({ width: 16 })), ['sub-group-size']],
    ['half a mask', survey(({ lanes }) => ({ activeLanes: Math.min(lanes, 16) })), ['active-lanes']],
    ['a large id', survey(({ dualSubslice }) => ({ dualSubslice: 16 * dualSubslice })), ['id-ranges']],
    ['an id that is always 0', survey(() => ({ eu: 0 })), ['core-count', 'places-unique', 'counter-per-core']],
    ['two threads in a slot', survey((_, at) => ({ slot: 0, hardwareThread: at >> 1 })), ['places-unique']],
    ['groups over all EUs', survey((_, at) => ({ group: at % 2 })), ['group-locality']],
    ['a counter that goes back', survey(({ start }, at) => (at ? {} : { end: start })), ['counter-forwards']],
    ['a slow counter', survey(() => ({}), { solos: [{ cycles: 192_000, durationNs: 10 * MS }] }), ['counter-rate']],
    [
      'a counter for each thread',
      survey((_, at) => ({ start: BigInt(at) << 40n, end: (BigInt(at) << 40n) + 500n })),
      ['counter-per-core'],
    ],
  ])('with %s', (_, seen, ids) => expect(refutedBy(intrinsics, seen)).toEqual(ids));
});

test.each([
  [{}, []],
  [{ count: 255 }, ['probes-work']],
  [{ spanCycles: 2e6 }, ['threads-align']],
])('probed threads with %o refute %o', (change, ids) => {
  const probe = { outputs: { verdict: 'identical' }, facts: { simdWidth: 16 }, time: { maxNs: MS } };
  const threads = { count: 256, spanCycles: 9e5, alignment: {}, ...change };
  expect(refutedBy(probes, { probe, threads, facts: {}, hardware: { cyclesPerSecond: 1e9 } })).toEqual(ids);
});
