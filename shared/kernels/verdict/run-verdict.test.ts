import { expect, test } from 'vitest';
import { settled } from '../../verdict/verdict.ts';
import { countsFrom } from '../mix/stats.ts';
import { runSuspects } from './run-verdict.ts';

/** A GPU of 100 SMs with 64 slots each, in round numbers. */
const CEILINGS = { fp32: 50e12, memory: 2e12, local: 25e12 };
const ITEMS = 2 ** 24;

/** `b[i] = 2 * a[i]` over some items, with the lanes of the write `stride` floats apart. */
function judge({
  ns,
  items = ITEMS,
  local = 256,
  stride = 1,
  facts = {},
  resources = {},
  ceilings = CEILINGS,
  ...more
}) {
  const lanes = Math.min(local, 32);
  const issues = items / lanes;
  const access = (buffer, direction, words) => ({
    ...{
      line: 2,
      column: 1,
      space: 'global',
      form: 'plain',
      buffer,
      direction,
      issues,
      lanes: items,
      bankConflicts: 0,
    },
    bytes: 4 * items,
    strides: [{ bytes: 4 * words, share: 1 }],
    cacheLines: issues * Math.ceil((lanes * Math.min(words, 16)) / 16),
    cacheLinesNeeded: issues * Math.ceil(lanes / 16),
    sectors: issues * Math.ceil((lanes * Math.min(words, 8)) / 8),
  });
  const mix = {
    ...{
      width: 32,
      banks: 32,
      local: [local],
      workGroups: { total: items / local },
      lines: [],
      slowMath: [],
      findings: [],
    },
    stats: { ...countsFrom(() => 0), wavefronts: issues, valu_insts: 8 * issues, flops: items, flops_fp32: items },
    accesses: [access('a', 'read', 1), access('b', 'write', stride)],
  };
  const run = {
    ...{ device: { kind: 'nvidia', tiles: 1 }, hardware: { dialect: 'nvidia', cores: 100 }, findings: [], tables: [] },
    ...{ global: [items], local: [local], time: { medianNs: ns }, context: {}, ...more },
    facts: { simdWidth: 32, registers: 32, spillBytes: 0, privateBytes: 0, ...facts },
    buffers: { a: { bytes: 4 * items, type: 'float' }, b: { bytes: 4 * items * stride, type: 'float' } },
  };
  const held = {
    units: 100,
    threadsPerUnit: 64,
    threadsPerGroup: Math.ceil(local / 32),
    groupsPerUnit: 32,
    ...resources,
  };
  const verdict = runSuspects(run, { mix, ceilings, resources: held, lacking: {} });
  return settled(verdict);
}

/** 2^27 bytes take 67.1 µs at the ceiling. */
const FULL_NS = 2 ** 27 / 2000;
const stragglers = { kind: 'stragglers', message: '', groups: [1], evidence: [] };
const withTail = { findings: [stragglers], threads: { spanCycles: 1000, cycles: { median: 100, max: 600 } } };

test('a kernel at 90 % of the memory ceiling is told so, whatever its threads show', () => {
  const { bottleneck, findings } = judge({ ns: FULL_NS / 0.9, ...withTail });
  expect(bottleneck).toMatchObject({ limiter: 'memory', message: expect.stringContaining('That is its limit') });
  expect([bottleneck.utilization, bottleneck.bytesPerSecond / 1e12]).toEqual([
    expect.closeTo(0.9),
    expect.closeTo(1.8),
  ]);
  expect(findings).toEqual([]);
});

test('a tail of half the launch is worth a factor of two', () => {
  expect(judge({ ns: 4 * FULL_NS, ...withTail }).findings).toMatchObject([{ kind: 'stragglers', speedup: 2 }]);
});

/** 1,000 threads that all start at once, and take a time that depends on their place from 0 to 1. */
function withThreads(cyclesAt, findings = []) {
  const end = BigUint64Array.from({ length: 1000 }, (_, at) => BigInt(Math.round(cyclesAt((at + 0.5) / 1000))));
  return {
    findings,
    tables: [{ start: new BigUint64Array(1000), end }],
    threads: { spanCycles: cyclesAt(1), cycles: { median: cyclesAt(0.5), p99: cyclesAt(0.99), max: cyclesAt(1) } },
    context: { resources: { units: 100, threadsPerUnit: 64, threadsPerGroup: 8, groupsPerUnit: 32 } },
  };
}

test('work that grows smoothly is a finding, and balance is worth no more than the launch’s own threads give', () => {
  const found = (...given) => judge({ ns: 9 * FULL_NS, ...withThreads(...given) }).findings;
  // The mean of a square is a third.
  expect(found((at) => 9e6 * at ** 2)).toMatchObject([{ kind: 'stragglers', speedup: expect.closeTo(3, 1) }]);
  expect(found((at) => 9e6 + 1e6 * at)).toEqual([]);
  expect(found((at) => 5e6 + 5e6 * at, [{ ...stragglers, kind: 'uneven-cores' }])).toMatchObject([
    { speedup: expect.closeTo(4 / 3) },
  ]);
});

test('a kernel is not said to be at its limit above a finding that passes it', () => {
  const { bottleneck, findings } = judge({ ns: 5 * FULL_NS, stride: 8 });
  expect([bottleneck.utilization, findings[0].speedup > 2]).toEqual([expect.closeTo(0.9), true]);
  expect(bottleneck.message).toMatch(/Some of that work can be avoided\.$/);
});

test.each([
  ['uncoalesced', 'writes 32 bytes apart', { stride: 8 }],
  ['simd-lanes', 'work-groups of 8', { local: 8 }],
  ['occupancy', 'work-groups of 32', { local: 32 }],
  ['occupancy', 'much local memory', { resources: { localBytes: { perUnit: 65536, perGroup: 65536 } } }],
  ['spills', 'spilled registers', { facts: { spillBytes: 64 } }],
  ['small-launch', 'four work-groups', { items: 1024 }],
])('the top finding is %s for %s, and promises no more than the ceiling allows', (kind, _, launch) => {
  const [top] = judge({ ns: 5 * FULL_NS, ...launch }).findings;
  expect([top.kind, top.speedupBasis, top.onModel]).toEqual([kind, 'bound', undefined]);
  if (!launch.items) expect(top.speedup).toBeLessThanOrEqual(5.001);
});

test('NVIDIA’s accesses are counted in its sectors', () => {
  expect(judge({ ns: 5 * FULL_NS, stride: 8 }).findings[0].message).toContain(
    '32 sectors of 32 bytes at a time, where 4',
  );
});

test('without ceilings the rates are known, and the limit is not', () => {
  const { bottleneck } = judge({ ns: FULL_NS, ceilings: {} });
  expect(bottleneck).toMatchObject({ limiter: 'unknown', utilization: null, bytesPerSecond: expect.closeTo(2e12, -6) });
});

test('buffers that move faster than memory can are in a cache, whose share is unknown', () => {
  expect(judge({ ns: FULL_NS / 2 }).bottleneck).toMatchObject({ limiter: 'cache', utilization: null });
});

test('records of work-groups are held against the work-groups that fit, and not the threads', () => {
  // 10 units hold 80 work-groups of 8 threads. Here 80 of them run on average, so balance has nothing to give.
  const resources = { units: 10, threadsPerUnit: 64, threadsPerGroup: 8, groupsPerUnit: 32 };
  const run = withThreads((at) => 9e6 * at ** 11.5, [{ ...stragglers, kind: 'uneven-cores' }]);
  expect(judge({ ns: 9 * FULL_NS, ...run, context: { resources, record: 'work-group' } }).findings).toEqual([]);
});
