import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../testing/app.ts';
import { hasPublicData, publicData } from '../../testing/environment.ts';

const run = (...args: string[]) => runCli([...args, '--simulate', 'arc']);

test('`plan` gives the passes and the conflict, and succeeds', async () => {
  const result = await run('plan', 'GpuTime,XVE_STALL_SBID', 'MemoryProfile', '--json');
  expect(result.code).toBe(0);
  expect(result.json()).toMatchObject({
    compatible: false,
    passes: [{ groups: [{ name: 'VectorEngineStalls' }] }, { groups: [{ name: 'MemoryProfile' }] }],
    conflicts: ['XVE_STALL_SBID', 'MemoryProfile'],
  });
});

test('`plan` refuses an unknown name with those near it', async () => {
  const { code, stderr } = await run('plan', 'EuActive');
  expect(code).toBe(2);
  expect(stderr).toContain('Did you mean XVE_ACTIVE');
});

test('`metrics` finds a metric by its words', async () => {
  expect((await run('metrics', 'slm conflict')).stdout).toMatch(/^SLM_BANK_CONFLICT_COUNT +events +u64 +sum/m);
});

test.skipIf(!hasPublicData)('`metrics` lists all of the largest published catalogue', async () => {
  const file = path.join(publicData, 'catalogues/metric_info_ACM_GT3.tsv');
  const { groups } = (await run('metrics', '--simulate-catalogue', file, '--json')).json();
  expect(new Set(groups.map(({ name }) => name)).size).toBe(1065);
});
