import { describe, expect, test } from 'vitest';
import { analyseThreads } from '../summary.ts';
import { launchTable, seededRandom, tableOf } from '../testing/tables.ts';
import { patternOf } from './pattern.ts';

const upTo = (count) => [...Array(count).keys()];
const slowWhere = (isSlow, seed = 1) =>
  launchTable({ groups: 1024, cores: 8, seed, cycles: (group) => (isSlow(group) ? 300_000 : 100_000) });
const findings = (...args) => analyseThreads(...args).findings;

describe('stragglers', () => {
  test('are named with their edge', () => {
    const onEdge = (group) => group % 32 === 31 || group >= 992;
    const [found] = findings(slowWhere(onEdge), { grid: [32, 32] });
    expect(found).toMatchObject({ kind: 'stragglers', groups: upTo(1024).filter(onEdge), confirmed: false });
    expect(found.message).toMatch(/63 of 1,024.*unconfirmed.*edge of the NDRange, at x = 31 and y = 31/);
  });

  test('must be slow in every repeat, so one preemption is not a finding', () => {
    const [first, ...repeats] = [100, 200, 300].map((unlucky) => slowWhere((g) => g === 7 || g === unlucky, unlucky));
    expect(findings(first, {}, repeats)).toMatchObject([{ kind: 'stragglers', groups: [7], confirmed: true }]);
    expect(
      findings(
        slowWhere((group) => group === 100),
        {},
        repeats,
      ),
    ).toEqual([]);
  });

  test('stand out from a wide spread when they are too many to be its tail', () => {
    const cycles = (group) => (group % 16 === 3 ? 500_000 : 50_000 + 1150 * ((group * 37) % 101));
    expect(findings(launchTable({ groups: 2048, cores: 8, cycles }))).toMatchObject([
      { kind: 'stragglers', groups: upTo(2048).filter((group) => group % 16 === 3) },
    ]);
  });

  test.each([
    ['misses in tiny work-groups', (group) => (group % 4 === 0 ? 1200 : 300), []],
    ['rare page crossings', (group) => (group % 128 === 9 ? 4400 : 1000), []],
    ['a cold first work-group', (group) => (group === 0 ? 180_000 : 100_000), []],
    ['a cold first work-group among short ones', (group) => (group === 0 ? 9000 : 500), []],
    ['vector units that warm up', (group) => (group < 3 ? 36_000 : 11_700), []],
    ['a long slow start', (group) => (group < 16 ? 36_000 : 11_700), ['stragglers']],
    ['a first work-group with far more work', (group) => (group === 0 ? 800_000 : 100_000), ['stragglers']],
    ['short work-groups that add up', (group) => (group % 16 === 9 ? 8000 : 1000), ['stragglers']],
  ])('on a CPU are told from cold caches: %s', (_, cycles, kinds) => {
    const table = launchTable({ groups: 256, cores: 1, cycles });
    expect(findings(table, { sharedClock: true, record: 'work-group' }).map(({ kind }) => kind)).toEqual(kinds);
  });

  test.each([
    ['is left out if it is only cold', 15, 400_000],
    ['stays if it is as slow as they are', 0, 200_000],
  ])('on a CPU, the first work-group %s', (_, offset, slow) => {
    const cycles = (group) => (group % 16 === offset ? slow : group === 0 ? 200_000 : 100_000);
    const table = launchTable({ groups: 64, cores: 1, cycles });
    expect(findings(table, { sharedClock: true })).toMatchObject([{ groups: [0, 16, 32, 48].map((g) => g + offset) }]);
  });

  test('are not the upper end of a wide but smooth spread', () => {
    const random = seededRandom(3);
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    expect(findings(launchTable({ groups: 5000, cores: 8, cycles: () => 1e5 * Math.exp(normal() / 2) }))).toEqual([]);
  });

  test('name the region in which they lose their time', () => {
    const region = (name, line, cycles) => ({
      name,
      parent: null,
      firstLine: line,
      lastLine: line + 1,
      count: new Uint32Array(5).fill(1),
      cycles: Float64Array.from(cycles),
    });
    const table = {
      ...tableOf(
        [100, 100, 100, 100, 400].map((end) => [0, end]),
        { group: upTo(5) },
      ),
      regions: [region('main', 3, [80, 80, 80, 80, 80]), region('rest', 8, [5, 5, 5, 5, 305])],
    };
    const { threads, findings } = analyseThreads(table);
    expect(threads.regions.map(({ share }) => share)).toEqual([400 / 800, 325 / 800]);
    expect(findings[0].evidence).toContainEqual({ label: 'Most time lost in', value: 'rest, lines 8–9' });
  });
});

test.each([
  ['stride', [3, 13, 23, 33, 43, 53, 63, 73, 77, 83, 93], undefined],
  ['edge', [97, 98, 99], [100]],
  ['range', [40, 41, 42, 43], [100]],
  ['edge', upTo(10), [10, 10]],
  ['plane', upTo(10).map((y) => 4 + 10 * y), [10, 10]],
  ['diagonal', upTo(10).map((x) => 11 * x), [10, 10]],
  [undefined, [5, 18, 19, 62], [10, 10]],
  [undefined, [10, 20, 30], [100]],
])('the pattern is %s for %j', (kind, ids, grid) => {
  expect(patternOf(ids, 100, grid)?.kind).toBe(kind);
});

test('a last wave is a finding only when it wastes much of the launch', () => {
  const [found, ...rest] = findings(launchTable({ groups: 72, cores: 8, slots: 4 }));
  expect(found).toMatchObject({ kind: 'last-wave', groups: upTo(72).slice(64) });
  expect(found.message).toMatch(/last of 3 waves is 25 % full/);
  expect(rest).toEqual([]);
  for (const groups of [64, 94, 3208]) expect(findings(launchTable({ groups, cores: 8, slots: 4 }))).toEqual([]);
});

test('a launch that fits the device at once has no last wave, though its threads never all ran together', () => {
  const table = launchTable({ groups: 64, cores: 8, slots: 7 });
  expect(findings(table)).toMatchObject([{ kind: 'last-wave' }]);
  expect(
    findings(table, { resources: { units: 8, threadsPerUnit: 8, threadsPerGroup: 1 } }).map(({ kind }) => kind),
  ).not.toContain('last-wave');
});

test('cores that ran nothing are counted', () => {
  const table = launchTable({ groups: 6, cores: 6 });
  expect(findings(table, { cores: 16 })).toMatchObject([
    { kind: 'idle-cores', message: '10 of 16 cores ran nothing.' },
  ]);
  expect(findings(table, { cores: 6 })).toEqual([]);
});

test.each([
  ['many short work-groups', 64, 2000, []],
  ['one short work-group', 1, 2000, []],
  ['many long work-groups', 64, 1e6, ['idle-cores']],
  ['one long work-group', 1, 1e6, ['idle-cores']],
])('a CPU’s cores are idle only if they had time to wake: %s on one of four', (_, groups, cycles, kinds) => {
  const table = launchTable({ groups, cores: 1, cycles: () => cycles });
  const context = { sharedClock: true, record: 'work-group', cores: 4 };
  expect(findings(table, context).map(({ kind }) => kind)).toEqual(kinds);
});

test('a core with more than its share is named, unless another core had it in a repeat', () => {
  const onCores = (core) =>
    tableOf(
      core
        .map((own, i) => core.slice(0, i).filter((other) => other === own).length * 100)
        .map((start) => [start, start + 100]),
      { core },
    );
  const uneven = onCores([0, 1, 2, 2, 2, 2, 2, 2, 2]);
  expect(findings(uneven)).toMatchObject([{ kind: 'uneven-cores', cores: [2], confirmed: false }]);
  expect(findings(uneven, {}, [onCores([0, 1, 2, 0, 1, 2, 0, 1, 2])])).toEqual([]);
  expect(findings(uneven, {}, [onCores([0, 1, 1, 1, 1, 1, 1, 1, 2])])).toEqual([]);
});

test('a work-group of 20 on SIMD16 fills 20 of 32 lanes', () => {
  const table = tableOf(
    upTo(4).map(() => [0, 10]),
    { group: [0, 0, 1, 1], lanes: [16, 4, 16, 4] },
  );
  expect(findings(table, { simdWidth: 16 })).toMatchObject([
    { kind: 'simd-lanes', message: expect.stringContaining('63 %'), groups: [0, 1] },
  ]);
});

test.each([
  [{ probedNs: 1050 }, []],
  [{ probedNs: 1500 }, ['probe-cost']],
  [{ probedNs: 500 }, ['probe-cost']],
  [{ probedNs: 1500, noiseNs: 600 }, []],
])('probes that turn 1000 ns into %j give %j', (probe, kinds) => {
  expect(findings(tableOf([[0, 1]]), { probe: { plainNs: 1000, ...probe } }).map(({ kind }) => kind)).toEqual(kinds);
});

test('a CPU’s cores are not uneven by the time that one takes to wake', () => {
  const table = launchTable({ groups: 2, cores: 2, cycles: (group) => (group === 0 ? 200_000 : 1000) });
  expect(findings(table).map(({ kind }) => kind)).toEqual(['uneven-cores']);
  expect(findings(table, { sharedClock: true })).toEqual([]);
});

test.each([
  ['all are invalid', [0, 5, 5], [0, 5, 4], ['invalid-records']],
  ['most are invalid', [1, 5, 5], [2, 5, 4], ['invalid-records']],
  ['most were never written', [1, 0, 0], [2, 0, 0], []],
])('records of which %s', (_, starts, ends, kinds) => {
  expect(findings(tableOf(starts.map((start, at) => [start, ends[at]]))).map(({ kind }) => kind)).toEqual(kinds);
});
