import path from 'node:path';
import { expect, test } from 'vitest';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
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

test('a file that is no catalogue is bad input, told once and plainly', async () => {
  const { code, stderr } = await run('metrics', '--simulate-catalogue', import.meta.filename);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^zescope: .* is not a metric catalogue/)]);
});

test('`stalls` lists the instructions that a program waited at', async () => {
  const args = ['stalls', '--simulate', 'max', '--limit', '3', '--json', '--', 'sh', '-c', 'sleep 0.2; exit 5'];
  const { code, json } = await runCli(args, { env: testSimulator('max').env });
  // The simulated loop has 48 instructions of 16 bytes from 0x8a40, and waits at the tenth of every sixteen.
  expect(
    json()
      .rows.map(({ address }) => address)
      .sort(),
  ).toEqual(['0x8ad0', '0x8bd0', '0x8cd0']);
  expect([code, json().provenance]).toEqual([5, 'simulated']);
  expect((await run('stalls')).stderr).toContain('does not offer EU stall sampling');
});

test('`metrics` finds a metric by its words', async () => {
  expect((await run('metrics', 'slm conflict')).stdout).toMatch(/^SLM_BANK_CONFLICT_COUNT +events +u64 +sum/m);
});

test.skipIf(!hasPublicData)('`metrics` lists all of the largest published catalogue', async () => {
  const file = path.join(publicData, 'catalogues/metric_info_ACM_GT3.tsv');
  const { groups } = (await run('metrics', '--simulate-catalogue', file, '--json')).json();
  expect(new Set(groups.map(({ name }) => name)).size).toBe(1065);
});
