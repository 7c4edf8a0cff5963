import { expect, test } from 'vitest';
import { counterEvidence } from './counters/evidence.ts';
import { verdictOf } from './verdict.ts';

/** 1 ms of 160 Xe2 XVEs at 2 GHz, which have 320 million slots in that time. */
const XE2 = {
  GpuTime: 1e6,
  GpuCoreClocks: 2e6,
  XVE_ACTIVE: 20,
  XVE_STALL: 75,
  XVE_THREADS_OCCUPANCY_ALL: 95,
  XVE_INST_EXECUTED_ALU0_ALL: 32e6,
  XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION: 10,
  XVE_INST_EXECUTED_ALU2_ALL: 0,
  GPU_MEMORY_BYTE_READ: 45.6e6,
  GPU_MEMORY_BYTE_WRITE: 0,
  ASYNC_GPGPU_THREAD_EXIT_COUNT: 100_000,
};

function judge(counters: object, { deviceName = 'Intel(R) Graphics [0xe20b]', ...context } = {}) {
  const pass = { group: 'G', device: '0', deviceName, tile: null, launches: 1, counters: { ...counters } };
  return verdictOf(counterEvidence([pass], context)!);
}

test.each([
  ['nothing', {}, {}, 'latency', []],
  ['a full memory bus', { GPU_MEMORY_BYTE_WRITE: 364.8e6, XVE_STALL_SBID: 70 }, {}, 'memory', []],
  ['work spread over the pipes', { XVE_ACTIVE: 90, XVE_STALL: 8 }, {}, 'compute', []],
  ['loads', { XVE_STALL_SBID: 50 }, {}, 'latency', [['stalls', 2]]],
  ['spills', { XVE_STALL_SBID: 50 }, { code: { spillBytes: 64 } }, 'latency', [['spills', 2]]],
  [
    'a private array',
    { LOAD_STORE_CACHE_BYTE_WRITE: 1e9 },
    { code: { privateBytes: 4096 } },
    'latency',
    [['private-memory', 4]],
  ],
  ['atomics', { L3_ATOMIC_ACCESS: 900, L3_HIT: 990, L3_MISS: 10 }, {}, 'latency', [['atomics', 4]]],
  ['conflicts', { SLM_BANK_CONFLICT_COUNT: 3000, SLM_ACCESS_COUNT: 200 }, {}, 'latency', [['bank-conflicts', 4]]],
  ['few slots in use', { XVE_THREADS_OCCUPANCY_ALL: 40 }, {}, 'latency', [['occupancy', 2.5]]],
  [
    'few threads',
    { ASYNC_GPGPU_THREAD_EXIT_COUNT: 160, XVE_THREADS_OCCUPANCY_ALL: 12 },
    {},
    'launch',
    [['small-launch', 8]],
  ],
  ['a query that dwarfs it', { XVE_STALL_SBID: 50 }, { timeNs: 1e4 }, 'unknown', []],
])('a kernel with %s', (_, counters, context, limiter, findings) => {
  const verdict = judge({ ...XE2, ...counters }, context);
  expect([verdict.bottleneck.limiter, verdict.findings.map(({ kind, speedup }) => [kind, speedup])]).toEqual([
    limiter,
    findings,
  ]);
});

test('the matrix pipe of Xe2 goes by its slots, whatever share the driver reports', () => {
  const { bottleneck } = judge({
    ...XE2,
    XVE_INST_EXECUTED_ALU2_ALL: 128e6,
    XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION: 40,
  });
  expect(bottleneck).toMatchObject({ limiter: 'matrix', utilization: 0.8, flopsPerSecond: 128e6 * 512 * 1000 });
});

test('memory whose peak is unknown is neither blamed nor cleared', () => {
  const tigerLake = { GpuTime: 1e6, EuActive: 20, EuStall: 70, GtiReadThroughput: 50e6, GtiWriteThroughput: 0 };
  const { bottleneck, unchecked } = judge(tigerLake, { deviceName: 'Intel(R) Iris(R) Xe Graphics' });
  expect(bottleneck).toMatchObject({ limiter: 'unknown', bytesPerSecond: 50e9, flopsPerSecond: null });
  expect(unchecked[0].what).toBe('the load on device memory');
});

test('faults come first, then the largest gain, and a gain within the noise is left out', () => {
  const finding = (kind, more) => ({ kind, message: '', groups: [], evidence: [], ...more });
  const found = [
    finding('unknown', {}),
    finding('tiny', { speedup: 1.02 }),
    finding('small', { speedup: 1.5 }),
    finding('large', { speedup: 3 }),
    finding('race', { severity: 'error' }),
  ];
  expect(verdictOf({ timeNs: 1e6, found }).findings.map(({ kind }) => kind)).toEqual([
    'race',
    'large',
    'small',
    'unknown',
  ]);
});
