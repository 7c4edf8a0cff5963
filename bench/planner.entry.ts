// The planner beside greedy covering, and the picker's search, on Intel's published catalogues.
import assert from 'node:assert/strict';
import path from 'node:path';
import { hasPublicData, publicData } from '../server/testing/environment.ts';
import type { Catalogue } from '../shared/counters/catalogue.ts';
import { lookupOf } from '../shared/counters/lookup.ts';
import { planEvents } from '../shared/counters/planner.ts';
import { searchCatalogue } from '../shared/counters/search.ts';
import { Selection } from '../shared/counters/selection.ts';
import { publishedCatalogue } from '../shared/counters/testing/catalogues.ts';
import { reportGrowth } from './support/growth.ts';
import { isolated } from './support/isolated.ts';
import { report, times } from './support/report.ts';
import { median } from '../shared/base/numbers.ts';

const REQUESTS = 200;
const USUAL_METRICS = 20;
const PICKER_ROWS = 40;

let seed = 1;
function pick<Item>(items: Item[]): Item {
  seed = (seed * 48_271) % 0x7fffffff;
  return items[seed % items.length];
}

/** Up to half of the few metrics that have several homes, which make a plan hard, and then any others. */
function drawRequest(catalogue: Catalogue, size: number): string[] {
  const { homes } = lookupOf(catalogue, 'time');
  const names = [...homes.keys()];
  const shared = names.filter((name) => homes.get(name)!.length > 1);
  const drawn = new Set<string>();
  while (drawn.size < size) drawn.add(pick(drawn.size < shared.length / 2 ? shared : names));
  return [...drawn];
}

/** The baseline: again and again, the group that holds most of what is left. */
function greedyPasses(catalogue: Catalogue, request: string[]): number {
  const { homes } = lookupOf(catalogue, 'time');
  let passes = 0;
  for (let left = request; left.length > 0; passes++) {
    const gains = new Map<unknown, number>();
    for (const group of left.flatMap((name) => homes.get(name)!)) gains.set(group, (gains.get(group) ?? 0) + 1);
    const [best] = [...gains].reduce((most, gain) => (gain[1] > most[1] ? gain : most));
    left = left.filter((name) => !homes.get(name)!.some((group) => group === best));
  }
  return passes;
}

function timed<Result>(timesMs: number[], work: () => Result): Result {
  const start = performance.now();
  const result = work();
  timesMs.push(performance.now() - start);
  return result;
}

const spread = (timesMs: number[]): string =>
  `median ${median(timesMs).toFixed(2)} ms, worst ${Math.max(...timesMs).toFixed(1)} ms`;

function measurePlans(catalogue: Catalogue, size: number): void {
  const [exactMs, greedyMs]: number[][] = [[], []];
  let [fewer, proven] = [0, 0];
  for (let count = 0; count < REQUESTS; count++) {
    const request = drawRequest(catalogue, size);
    const plan = timed(exactMs, () => planEvents([catalogue], request));
    const greedy = timed(greedyMs, () => greedyPasses(catalogue, request));
    assert.deepEqual(plan.passes.flatMap(({ groups }) => groups[0].metrics).sort(), request.toSorted());
    assert.ok(!plan.proven || plan.passes.length <= greedy);
    fewer += Number(plan.passes.length < greedy);
    proven += Number(plan.proven);
  }
  report({
    work: `Plan ${size} metrics among ${catalogue.groups.length} groups`,
    result: `${spread(exactMs)}; ${proven} of ${REQUESTS} plans proven fewest`,
    baseline: `greedy covering is ${times(median(exactMs) / median(greedyMs))} as fast, and takes more passes for ${fewer}`,
  });
}

function measurePicker(catalogue: Catalogue): void {
  const [searchMs, priceMs]: number[][] = [[], []];
  const selection = new Selection(catalogue, drawRequest(catalogue, 10));
  searchCatalogue(catalogue, '');
  for (const query of ['l', 'l3', 'l3 read', 'xve inst fp', '*_BYTE_*', 'occupancy', 'nothing like it']) {
    const { metrics } = timed(searchMs, () => searchCatalogue(catalogue, query));
    timed(priceMs, () => metrics.slice(0, PICKER_ROWS).map(({ metric }) => selection.costOf(metric.name)));
  }
  report({
    work: 'Search that catalogue',
    result: `${spread(searchMs)}; pricing ${PICKER_ROWS} rows: ${spread(priceMs)}`,
  });
}

const catalogueOf = (platform: string): Catalogue =>
  publishedCatalogue(path.join(publicData, `catalogues/metric_info_${platform}.tsv`));

const run = await isolated({
  /** Gives the CPU time of planning alone. */
  plan(platform: string, size: number): number {
    const catalogue = catalogueOf(platform);
    const requests = Array.from({ length: REQUESTS }, () => drawRequest(catalogue, size));
    const before = process.cpuUsage();
    for (const request of requests) planEvents([catalogue], request);
    return process.cpuUsage(before).user / 1000 / REQUESTS;
  },
});

if (!hasPublicData) console.log('Skipped: set ZESCOPE_TEST_DATA to a folder with catalogues/metric_info_*.tsv.');
for (const platform of hasPublicData ? ['PVC_GT2', 'ACM_GT3'] : []) {
  const catalogue = catalogueOf(platform);
  measurePlans(catalogue, 50);
  measurePicker(catalogue);
  const [usual, tenfold] = [1, 10].map((factor) => {
    const { output, peakBytes } = run('plan', platform, factor * USUAL_METRICS);
    return { ms: output, peakBytes };
  });
  reportGrowth(`Plan ${USUAL_METRICS} metrics of ${platform}`, usual, tenfold);
}
