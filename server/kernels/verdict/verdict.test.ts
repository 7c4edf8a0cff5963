import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cancelJob, followJob } from '../../../shared/api/jobs.ts';
import { runKernel } from '../../../shared/api/kernels.ts';
import { mixRequest } from '../../../shared/api/mix.ts';
import { runSuspects } from '../../../shared/kernels/verdict/run-verdict.ts';
import { rankFindings } from '../../../shared/verdict/verdict.ts';
import { OWNER } from '../../app/users.ts';
import { saveRun } from '../../recordings/kernel-runs.ts';
import { summarizeFile } from '../../recordings/any-file.ts';
import { testApp } from '../../testing/app.ts';
import { declaredIn } from '../isa/private-arrays.ts';
import { modelMix } from '../mix/model-mix.ts';
import { prepareLaunch } from '../run/prepare.ts';
import { outline } from '../source/outline.ts';
import { inWorkspace, launchOf, run } from '../testing/launches.ts';

const SOURCE = readFileSync(new URL('testing/flaws.cl', import.meta.url), 'utf8');
const ITEMS = 1024;
const args = { a: `${16 * ITEMS}:random`, b: 16 * ITEMS, c: ITEMS, n: 32 };
const buffer = (count, type = 'float') => ({ bytes: 4 * count, type });

/** Each kernel, with the kind and line that its comment gives. */
const planted = [...SOURCE.matchAll(/kernel void (\w+)(?:(?!kernel void).)*/gs)].map(({ 0: text, 1: name, index }) => {
  const mark = /\/\/ ([\w-]+)\n/.exec(text);
  return [name, mark ? [mark[1], SOURCE.slice(0, index + mark.index).split('\n').length] : undefined];
});

test('the top finding names the planted flaw and its line, and a sound kernel has none', async () => {
  const job = { app: testApp().app, user: OWNER, signal: new AbortController().signal, report() {} };
  const found = [];
  for (const [kernel] of planted) {
    const launch = launchOf(SOURCE, { kernel, global: ITEMS, local: 256, args });
    const mix = await modelMix(mixRequest.parse({ launch, width: 32 }), job);
    const onCpu = {
      ...launch,
      device: { kind: 'cpu', tiles: 1 },
      hardware: { dialect: 'cpu', cores: 2 },
      facts: {},
      time: { medianNs: 1e5 },
      findings: [],
      buffers: { a: buffer(16 * ITEMS), b: buffer(16 * ITEMS), c: buffer(ITEMS, 'int') },
    };
    const [top] = rankFindings(runSuspects(onCpu, { mix, lacking: {} }).findings);
    found.push([kernel, top && [top.kind, top.lines[0]]]);
  }
  expect(found).toEqual(planted);
});

const STRIDED = launchOf(
  'kernel void k(global const float *a, global float *b) {\n  b[get_global_id(0)] = 2 * a[16 * get_global_id(0)];\n}',
  {
    global: 4096,
    local: 64,
    args: { a: '65536:random', b: 4096 },
  },
);
const WHOLE = { verdict: true, experiments: false, probes: false };

test('a run gets its rates, against ceilings that are measured once, and a stored run keeps its verdict', async () => {
  const { app, api } = testApp();
  const result = await run(api, STRIDED, WHOLE);
  const seconds = result.time.medianNs / 1e9;
  expect(result.bottleneck.flopsPerSecond * seconds).toBeCloseTo(4096);
  // Every cache line of a, and all of b.
  expect(result.bottleneck.bytesPerSecond * seconds).toBeCloseTo(4 * (65536 + 4096));
  expect(result.findings[0]).toMatchObject({
    kind: 'uncoalesced',
    speedupBasis: 'bound',
    onModel: true,
    sites: [{ line: 2, buffer: 'a', direction: 'read', strideBytes: 64, elementBytes: 4 }],
  });

  const again = await run(api, STRIDED, WHOLE);
  expect(again.figures.flops[0].ceilingPerSecond).toBe(result.figures.flops[0].ceilingPerSecond);
  expect(readdirSync(path.join(app.config.dataDir, 'ceilings'))).toHaveLength(1);

  const file = path.join(app.config.dataDir, 'run.zescope');
  await saveRun(file, { result, launch: STRIDED });
  const [stored] = (await summarizeFile(file)).kernels;
  expect([stored.bottleneck, stored.findings[0].speedup]).toEqual([result.bottleneck, result.findings[0].speedup]);
});

test('a mix that fails leaves its findings unchecked, with the reason', async () => {
  const source = 'int down(int n) { return n ? down(n - 1) : 0; } kernel void k(global int *a) { a[0] = down(a[0]); }';
  const { bottleneck, unchecked } = await run(testApp().api, launchOf(source, { args: { a: 1 } }), WHOLE);
  expect(bottleneck.flopsPerSecond).toBeNull();
  expect(unchecked).toContainEqual({
    what: 'coalescing',
    needs: expect.stringMatching(/mix, which failed.*cannot be modelled/),
  });
});

test('the run comes before its verdict, and cancelling the rest keeps it', async () => {
  const { api } = testApp();
  const job = await api.call(runKernel, { ...WHOLE, device: 'cpu', repeats: 1, launch: STRIDED, preview: true });
  const previews = [];
  const onPreview = (preview) => void (previews.push(preview), api.call(cancelJob, { id: job.id }));
  const result = await followJob(api, job, { onPreview });
  expect(previews.map(({ id }) => id)).toEqual([result.id]);
  expect(result.unchecked.map(({ needs }) => needs)).toContain('the instruction mix, which was cancelled');
});

test('the private arrays of a prepared source are found at their lines, for drivers that give only a size', async () => {
  const launch = launchOf(SOURCE, { kernel: 'table', global: ITEMS, args });
  const { plain } = await inWorkspace((workspace) =>
    prepareLaunch(workspace, launch, { dialect: 'nvidia', extensions: ['cl_khr_fp64'] }),
  );
  const line = SOURCE.split('\n').indexOf('  float own[64];') + 1;
  expect(declaredIn(outline(plain), 'table', 'k.cl')).toEqual([{ name: 'own', line }]);
});
