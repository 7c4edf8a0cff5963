// Traces made on paper. Times are in µs.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { activityOf } from './activity.ts';
import { TraceColumns } from './columns.ts';
import { explainRange } from './explain.ts';
import { factsOf } from './find-facts.ts';

const span = (kind, name, start, end, more = {}) => {
  const device = kind === 'host' ? 'app' : 'GPU 0';
  return { kind, name, device, tile: null, provenance: 'modelled', startNs: start * 1000, endNs: end * 1000, ...more };
};
const host = (role, name, start, end, more = {}) => span('host', name, start, end, { role, ...more });
let correlation = 0;
/** A call of 2 µs, and its work. */
const launch = (at, start, end, { kind = 'kernel', name = 'k', ...more } = {}) => [
  host('launch', 'launch', at, at + 2, { correlation: ++correlation, ...more }),
  span(kind, name, start, end, { correlation, ...more }),
];
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).flat();
const facts = (spans) => factsOf(TraceColumns.of(spans));
const explain = (spans, start = -Infinity, end = Infinity) =>
  explainRange(facts(spans), { startNs: start * 1000, endNs: end * 1000 });
const kinds = (spans) => explain(spans).findings.map(({ kind }) => kind);

const slowInput = times(3, (step) => {
  const at = step * 4000;
  return [
    host('step', `step ${step}`, at, at + 3010),
    host('range', 'load', at, at + 3000),
    ...launch(at + 3000, at + 3005, at + 4000),
  ];
});

test('idle time is charged to the range that the host was in', () => {
  expect(explain(slowInput)).toMatchObject({
    gpuTime: [
      { spanNs: 8_995_000, computeNs: 2_985_000, idleNs: 6_010_000, idleIn: [{ name: 'load', ns: 6e6 }, {}, {}] },
    ],
    steps: times(3, (step) => ({ startNs: step * 4e6, spanNs: 4e6, computeNs: 995_000, idleNs: 3_005_000 })),
    stepNs: 4e6,
    findings: [{ kind: 'host-bound', speedup: 8995 / 2985, worst: { name: 'load', startNs: 4e6, endNs: 7e6 } }],
  });
});

test('a selection has its part of each stretch, and only whole steps', () => {
  expect(explain(slowInput, 3500, 8500)).toMatchObject({
    gpuTime: [{ spanNs: 5e6, computeNs: 1_495_000, idleNs: 3_505_000 }],
    steps: [{ name: 'step 1' }],
  });
});

test('steps follow the GPU when the host runs ahead of it, and such a run has no finding', () => {
  const ahead = times(3, (at) => [
    host('step', 'step', at * 10, at * 10 + 9),
    ...launch(at * 10, 5 + at * 1000, 1004 + at * 1000),
  ]);
  expect(explain(ahead)).toMatchObject({
    steps: [{ spanNs: 1_004_000 }, { spanNs: 1e6 }, { spanNs: 1e6 }],
    findings: [],
  });
});

test.each([
  ['launch-bound', times(100, (at) => launch(at * 20, at * 20 + 4, at * 20 + 6))],
  ['launch-bound', times(100, (at) => launch(at / 100, 10 + at * 4, 12 + at * 4))],
  [
    'sync-bound',
    times(50, (at) => [
      ...launch(at * 100, at * 100 + 5, at * 100 + 60),
      host('wait', 'wait', at * 100 + 3, at * 100 + 65),
    ]),
  ],
  [
    'host-bound',
    times(50, (at) => [
      ...launch(at * 100, at * 100 + 5, at * 100 + 20),
      host('range', 'think', at * 100 + 3, at * 100 + 99),
    ]),
  ],
  ['copy-bound', [...launch(0, 5, 500, { kind: 'copy' }), ...launch(3, 500, 1000)]],
  ['compile-time', [host('compile', 'zeModuleCreate', 0, 2e6), ...launch(2e6, 2e6 + 5, 3e6)]],
  ['communication-bound', [...launch(0, 5, 500), ...launch(3, 500, 1000, { name: 'ncclKernel_AllReduce' })]],
  ['stalled-queue', [...launch(0, 5, 500), ...launch(3, 900, 1000)]],
  ['throttled', [...launch(0, 5, 1000), span('throttle', 'power limit', 500, 2000)]],
])('%s is found alone', (kind, spans) => expect(kinds(spans)).toEqual([kind]));

test.each([
  ['host-bound', times(5, (at) => span('kernel', 'k', at * 1000, at * 1000 + 300))],
  ['launch-bound', times(50, (at) => span('kernel', 'k', at * 20, at * 20 + 2))],
  [
    'sync-bound',
    times(50, (at) => [
      span('kernel', 'k', at * 100, at * 100 + 60),
      span('copy', 'Copy device to host', at * 100 + 60, at * 100 + 62),
    ]),
  ],
])('%s is found in a trace with no host calls', (kind, spans) => expect(kinds(spans)).toEqual([kind]));

test('an operator that outlasts its copy to the host is a wait, where the trace records none', () => {
  const readback = { kind: 'copy', name: 'Memcpy D2H', details: { direction: 'device to host' } };
  const spans = times(50, (step) => {
    const at = step * 100;
    return [
      ...launch(at, at + 5, at + 60),
      host('operator', 'item', at + 10, at + 70),
      ...launch(at + 12, at + 60, at + 62, readback),
    ];
  });
  expect(explain(spans).findings).toMatchObject([
    { kind: 'sync-bound', message: expect.stringContaining('50 calls of Memcpy D2H') },
  ]);
});

test('a rank that waits for a slower one is no fault of its host or of the network', () => {
  const rank = (rank, work) => [
    ...launch(0, 5, work, { rank, lane: `${rank}` }),
    ...launch(3, work, 1000, { rank, lane: `${rank}`, name: 'ncclKernel' }),
  ];
  expect(explain([...rank(0, 300), ...rank(1, 990)])).toMatchObject({
    ranks: [{ busyNs: 295_000, waitNs: 700_000 }, { waitNs: 10_000 }],
    findings: [{ kind: 'rank-imbalance', lostNs: 690_000, message: expect.stringContaining('Rank 1 is the slowest') }],
  });
});

test('work goes to its innermost operator, and to the range of another thread where its own has none', () => {
  const lane = 'autograd';
  const { operators, ranges } = explain([
    host('range', 'backward', 0, 100),
    ...launch(200, 205, 210),
    host('operator', 'linear', 10, 50, { lane }),
    host('operator', 'mm', 20, 40, { lane, details: { 'Input Dims': '[[2,3]]' } }),
    ...launch(30, 35, 42, { lane }),
  ]);
  expect(operators).toEqual([
    { name: 'mm', calls: 1, deviceNs: 7000, shapes: [{ shapes: '[[2,3]]', calls: 1, deviceNs: 7000 }] },
  ]);
  expect(ranges).toEqual([{ name: 'backward', calls: 1, deviceNs: 7000, hostNs: 100_000 }]);
});

test('the tracks give each idle stretch and the mean depth of the queue', () => {
  const spans = [...launch(0, 10, 20), ...launch(5, 20, 30), host('range', 'load', 30, 60), ...launch(60, 60, 80)];
  expect(activityOf(facts(spans), { startNs: 0, endNs: 80_000 }, 8)).toMatchObject([
    { idle: [{ startNs: 30_000, endNs: 60_000, cause: 'host', name: 'load' }], queueDepth: [1.5, 1, 0, 0, 0, 0, 0, 0] },
  ]);
});

test('time in which the trace was paused counts in no total', () => {
  const spans = [...launch(0, 10, 110), host('pause', 'Paused', 120, 5000), ...launch(5010, 5020, 5120)];
  expect(explain([host('step', 'step 0', 0, 5020), ...spans])).toMatchObject({
    gpuTime: [{ spanNs: 230_000, computeNs: 200_000, idleNs: 30_000 }],
    steps: [{ spanNs: 240_000, computeNs: 200_000, idleNs: 40_000 }],
  });
});

test('the split agrees with a count of each microsecond, however work overlaps', () => {
  const work = fc.tuple(fc.constantFrom('k', 'nccl', 'copy'), fc.nat(60), fc.integer({ min: 1, max: 20 }));
  const ranges = fc.array(fc.tuple(fc.nat(80), fc.nat(30)));
  fc.assert(
    fc.property(fc.array(work, { minLength: 1 }), ranges, (all, marked) => {
      const spans = all.map(([name, start, length]) =>
        span(name === 'copy' ? 'copy' : 'kernel', name, start, start + length),
      );
      const counts = { k: 0, nccl: 0, copy: 0, idle: 0 };
      const [first, last] = [Math.min(...spans.map((one) => one.startNs)), Math.max(...spans.map((one) => one.endNs))];
      for (let ns = first; ns < last; ns += 1000) {
        const running = spans.filter(({ startNs, endNs }) => startNs <= ns && ns < endNs).map(({ name }) => name);
        counts[['k', 'nccl', 'copy'].find((name) => running.includes(name)) ?? 'idle'] += 1000;
      }
      const onHost = marked.map(([start, length]) => host('range', `r${start}`, start, start + length));
      expect(explain([...spans, ...onHost]).gpuTime).toMatchObject([
        { computeNs: counts.k, communicationNs: counts.nccl, copyOnlyNs: counts.copy, idleNs: counts.idle },
      ]);
    }),
  );
});

test('one slow launch call is not blamed on short kernels', () => {
  const slow = [
    host('launch', 'firstLaunch', 20, 5000, { correlation: 1e6 }),
    span('kernel', 'k', 5005, 5015, { correlation: 1e6 }),
  ];
  const [{ message, advice }] = explain([...launch(0, 5, 15), ...slow]).findings;
  expect(message).toMatch(/4\.98 ms of that at one time, in firstLaunch/);
  expect(advice).toContain('warm-up');
});
