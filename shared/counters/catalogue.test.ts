import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasPublicData, publicData } from '../../server/testing/environment.ts';
import { aggregationOf, normalUnit } from './aggregation.ts';
import { planEvents } from './planner.ts';
import { presetsOf } from './presets.ts';
import { searchCatalogue } from './search.ts';
import { catalogueOf, publishedCatalogue } from './testing/catalogues.ts';

test.each([
  ['GpuTime', 'ns', 'duration', 'sum'],
  ['GpuBusy', 'percent', 'duration', 'mean'],
  ['AvgGpuCoreFrequencyMHz', 'MHz', 'event', 'mean'],
  ['CoreFrequencyMHz', 'MHz', 'raw', 'mean'],
  ['GtiReadThroughput', 'bytes', 'throughput', 'sum'],
  ['GPU_MEMORY_BYTE_READ_RATE', 'GBpS', 'throughput', 'mean'],
  ['EuAvgIpcRate', 'number', 'ratio', 'mean'],
  ['ReportReason', '(null)', 'event', 'none'],
  ['QueryBeginTime', 'ns', 'timestamp', 'none'],
  ['IP', 'Address', 'ip', 'none'],
  ['ReportLost', '', 'flag', 'or'],
  ['OverrunOccured', '', 'flag', 'or'],
  ['ReportsCount', '', 'event', 'sum'],
  ['SbidStall', 'Events', 'event', 'sum'],
] as const)('%s in "%s" aggregates by its unit, with or without its type', (name, unit, kind, aggregation) => {
  expect(aggregationOf({ name, unit, kind })).toBe(aggregation);
  expect(aggregationOf({ name, unit })).toBe(aggregation);
  expect(aggregationOf({ name, unit: normalUnit(unit) })).toBe(aggregation);
});

describe('search', () => {
  const catalogue = catalogueOf([
    { name: 'Cache', metrics: ['L3_BYTE_READ_RATE', 'SLM_BYTE_READ', 'L3_BYTE_READ', 'XVE_ACTIVE'] },
    { name: 'Engines', metrics: ['XVE_ACTIVE'], sampling: 'event' },
  ]);
  catalogue.metrics[1].description = 'Shared local memory, not L3';
  const names = (query) => searchCatalogue(catalogue, query).metrics.map(({ metric }) => metric.name);

  test('puts whole names before beginnings, and names before descriptions', () => {
    expect(names('l3 byte read')).toEqual(['L3_BYTE_READ', 'L3_BYTE_READ_RATE', 'SLM_BYTE_READ']);
  });

  test('takes patterns, and the names of other generations', () => {
    expect(names('*_byte_*d')).toEqual(['SLM_BYTE_READ', 'L3_BYTE_READ']);
    expect(searchCatalogue(catalogue, 'EuActive').metrics).toMatchObject([
      { groups: ['Cache', 'Engines'], samplings: ['time', 'event'] },
    ]);
  });

  test('finds all for nothing, and suggests names when it finds none', () => {
    expect(names(' ')).toHaveLength(4);
    expect(names('(')).toEqual([]);
    expect(searchCatalogue(catalogue, 'Cahce').suggestions).toEqual(['Cache']);
  });
});

describe.skipIf(!hasPublicData)('on Intel’s published catalogues', () => {
  const file = (name) => path.join(publicData, 'catalogues', name);

  test.each([
    ['TGL_GT2', 'EuActive', 'GtiReadThroughput', 'EuStall', 'CsFpuActive'],
    ['ACM_GT3', 'XveActive', 'GtiReadThroughput', 'XveStall', 'XVE_INST_EXECUTED_ALU0_ALL'],
    ['PVC_GT2', 'XVE_ACTIVE', 'GPU_MEMORY_BYTE_READ', 'XVE_STALL', 'XVE_INST_EXECUTED_ALU0_ALL'],
    ['BMG', 'XVE_ACTIVE', 'L3_MISS', 'XVE_STALL_SBID', 'XVE_INST_EXECUTED_FP32'],
  ])('each preset resolves to one pass on %s', (platform, ...expected) => {
    const catalogue = publishedCatalogue(file(`metric_info_${platform}.tsv`));
    const presets = presetsOf(catalogue);
    expect(presets.map(({ id }) => id)).toEqual(['overview', 'memory', 'stalls', 'instruction-mix', 'analysis']);
    presets.forEach(({ id, events }, position) => {
      if (id !== 'analysis') expect(events).toContain(expected[position]);
      expect(planEvents([catalogue], [id]).compatible).toBe(true);
    });
  });

  test.each([
    ['TGL_GT2', ['ComputeBasic', expect.any(String)]],
    ['ACM_GT3', ['ComputeOverview']],
    ['PVC_GT2', ['ComputeBasic']],
    ['BMG', ['ComputeBasic', 'VectorEngineStalls']],
  ])('the analysis of a launch takes the fewest passes on %s', (platform, expected) => {
    const catalogue = publishedCatalogue(file(`metric_info_${platform}.tsv`));
    for (const group of catalogue.groups) group.sampling = 'event';
    const { events } = presetsOf(catalogue, 'event').find(({ id }) => id === 'analysis')!;
    expect([...new Set(events.map((event) => event.split('.')[0]))]).toEqual(expected);
  });

  test('every metric of the largest can be planned at once', () => {
    const catalogue = publishedCatalogue(file('metric_info_ACM_GT3.tsv'));
    const names = catalogue.metrics.map(({ name }) => name);
    const { passes } = planEvents([catalogue], names);
    expect(passes.flatMap(({ groups }) => groups[0].metrics).sort()).toEqual(names.toSorted());
  });

  test.each(['igt_i915_oa-tglgt2.xml', 'igt_xe_oa-bmg.xml'])('%s has levels averaged and counts summed', (name) => {
    const counters = readFileSync(file(name), 'utf8').split('<counter ').slice(1);
    expect(counters.length).toBeGreaterThan(400);
    for (const counter of counters) {
      const attribute = (key) => new RegExp(`\\s${key}="([^"]*)"`).exec(counter)![1];
      const metric = { name: attribute('symbol_name'), unit: attribute('units') };
      // The files keep every level as a float, but for the frequency.
      const level = attribute('data_type') === 'float' || metric.unit === 'hz';
      expect(aggregationOf(metric), metric.name).toBe(level ? 'mean' : 'sum');
    }
  });
});
