import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { getCatalogue, getStalls } from '../../../shared/api/metrics.ts';
import { metricsOf } from '../../../shared/counters/catalogue.ts';
import { planEvents } from '../../../shared/counters/planner.ts';
import { presetsOf } from '../../../shared/counters/presets.ts';
import { publishedCatalogue } from '../../../shared/counters/testing/catalogues.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { rig } from '../../counters/testing/rig.ts';
import { simulated } from '../../telemetry/testing/watch.ts';
import { temporaryFolder } from '../../testing/app.ts';
import { hasPublicData, publicData } from '../../testing/environment.ts';
import { autoModel } from './auto-model.ts';
import { describeLoaders } from './testing/test-simulator.ts';

test.skipIf(!hasPublicData)('each group has the metrics that Intel publishes for it, in their order', async () => {
  const published = publishedCatalogue(path.join(publicData, 'catalogues/metric_info_BMG.tsv'));
  const catalogue = await rig('bmg').api.call(getCatalogue, { device: 0 });
  const groups = catalogue.groups.filter(({ sampling }) => sampling === 'event');
  expect(groups).toHaveLength(5);
  for (const group of groups) {
    const names = metricsOf(catalogue, group).map(({ name }) => name);
    const expected = metricsOf(
      published,
      published.groups.find(({ name }) => name === group.name)!,
    );
    expect(names.slice(0, names.indexOf('QueryBeginTime'))).toEqual(expected.map(({ name }) => name));
  }
});

test('every preset resolves to one pass, and stall samples have Xe2’s reasons', async () => {
  const machine = rig('bmg');
  const catalogue = await machine.api.call(getCatalogue, { device: 0 });
  const presets = Object.fromEntries(presetsOf(catalogue).map(({ id, events }) => [id, events]));
  expect(presets).toEqual({
    overview: expect.arrayContaining(['XVE_ACTIVE', 'GPU_MEMORY_BYTE_READ']),
    memory: expect.arrayContaining(['L3_MISS', 'SLM_BYTE_READ']),
    stalls: expect.arrayContaining(['XVE_STALL_PIPESTALL', 'EuStallSampling']),
    'instruction-mix': expect.arrayContaining(['XVE_INST_EXECUTED_ALU2_ALL', 'XVE_INST_EXECUTED_FP32']),
    analysis: expect.arrayContaining(['ComputeBasic.XVE_INST_EXECUTED_ALU2_ALL', 'ComputeBasic.GpuCoreClocks']),
  });
  for (const id of Object.keys(presets)) expect(planEvents([catalogue], [id]).compatible).toBe(true);

  const stalls = await machine.stream(['EuStallSampling']);
  await stalls.rows.grows(3);
  await stalls.release();
  const { reasons, totals } = await machine.api.call(getStalls, { device: 0 });
  expect(reasons.slice(0, 3)).toEqual(['Active', 'PSDepStall', 'ControlStall']);
  expect(totals[reasons.indexOf('PSDepStall')]).toBe(0);
  expect(totals[reasons.indexOf('SbidStall')]).toBeGreaterThan(0);
  const { sums } = (await machine.finish()).totals[0];
  expect(totals).toEqual(reasons.map((reason) => Number(sums[reason])));
});

describeLoaders(({ env, newer }) => {
  test('it has telemetry, through zesInit wherever the loader has that', async () => {
    const [card] = await simulated('bmg', {}, { env }).service.read();
    expect(card.interface).toBe(newer ? 'Sysman' : 'legacy Sysman');
    expect(headline(card, null, 'power').reading.value).toBeGreaterThan(1);
  });
});

test.each([
  ['tgllp, acm-g10, bmg-g21', 'bmg'],
  ['tgllp, acm-g10', 'arc'],
  [null, 'arc'],
])('with an ocloc for %s, auto is %s', async (targets, model) => {
  const ocloc = path.join(temporaryFolder(), 'ocloc');
  if (targets) writeFileSync(ocloc, `#!/bin/sh\n[ "$1" = ids ] && echo '${targets}' | grep -q "$2"`, { mode: 0o755 });
  expect(await autoModel({ ...process.env, ZESCOPE_OCLOC: ocloc })).toBe(model);
});
