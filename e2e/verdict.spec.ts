import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { button, dropFile, openTab } from './page.ts';

const PROPERTIES = `=== Kernel Properties ===

Kernel, Compiled, SIMD, Number of Arguments, SLM Per Work Group, Private Memory Per Thread, Spill Memory Per Thread
"blur", JIT, 16, 2, 0, 0, 512
`;
/** 1 ms of 160 XVEs at 2 GHz, with the matrix pipe a quarter full. */
const COUNTERS = `=== Device #0 Metrics ===

Kernel,GlobalInstanceId,SubDeviceId,GpuTime[ns],GpuCoreClocks[cycles],XVE_ACTIVE[%],XVE_STALL[%],XVE_INST_EXECUTED_ALU0_ALL[events],XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION[%],XVE_INST_EXECUTED_ALU2_ALL[events],GPU_MEMORY_BYTE_READ[bytes],GPU_MEMORY_BYTE_WRITE[bytes],QueryBeginTime[ns]
"blur",1,0,1000000,2000000,50,50,32000000,10,40000000,2097152,1048576,1000
`;

test('a file of counters opens on its verdict, and another pass adds the cause', async ({ page, startServer }) => {
  await page.goto(`${(await startServer()).url}#/recordings`);
  await dropFile(page, 'properties.txt', PROPERTIES);
  await expect(page.getByRole('heading', { name: 'properties' })).toBeVisible();
  await dropFile(page, 'counters.csv', COUNTERS);
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText(/Limited by latency.*\(XMX\), at 25 % of its peak.*Not checked:.*spills/s);
  await expect(page.getByText('2 MiB read')).toBeVisible();

  await page.getByRole('combobox', { name: 'Add another pass' }).selectOption({ index: 1 });
  await expect(verdict.getByRole('listitem')).toContainText([/Spills\s*up to 2×/]);
  await expectAccessible(page);
});

const TRANSPOSE = `kernel void transpose(global const float* a, global float* b, int n) {
  local float tile[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = a[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[(left + y) * n + top + x] = tile[x][y];
}
`;

test('a pasted slow kernel goes through its top finding and Apply to a faster run', async ({ page, startServer }) => {
  const server = await startServer(['--simulate', 'arc'], { env: { ZESCOPE_VERDICT: 'on' } });
  await page.goto(`${server.url}#/kernels`);
  await page.getByLabel('Device').selectOption({ index: 0 });
  // Without thread records, nothing in the findings depends on how busy this machine is.
  await button(page, 'Measure').click();
  await page.getByLabel('Add probes').uncheck();
  await page.getByLabel('Timed launches').fill('3');
  await page.keyboard.press('Escape');
  const editor = page.getByRole('textbox', { name: 'Kernel source' });
  await editor.fill(TRANSPOSE);
  await expect(page.getByLabel('a', { exact: true })).toBeVisible();
  const form = { n: '256', 'Global size': 'n,n', 'Local size': '16,16', a: 'n*n:random', b: 'n*n' };
  for (const [label, value] of Object.entries(form)) await page.getByLabel(label, { exact: true }).fill(value);
  await button(page, 'Run').click();

  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText(/Bank conflicts, up to [\d.]+× on a modelled GPU.*tile at line 7.*Pad each row/s);
  await verdict.getByRole('button', { name: 'Line 7' }).click();
  await expect(page.locator('.cm-activeLine')).toContainText('tile[x][y]');
  await expectAccessible(page);

  await verdict.getByRole('button', { name: 'Apply' }).click();
  await expect(editor).toContainText(/tile\[16\]\[(17|16 ?\+ ?1)\]/);
  // The modelled time follows from counts alone, so it is the same on a busy machine.
  await expect(page.getByRole('region', { name: 'Before and after' })).toContainText(/modelled GPU: [^:]*as fast\. On/);
  await openTab(page, 'Verdict');
  await expect(verdict).toContainText(/Checked:.*bank conflicts/s);
  await expect(verdict.getByRole('listitem').filter({ hasText: 'Bank conflicts' })).toHaveCount(0);
  await expectAccessible(page);

  await editor.press('Control+z');
  await expect(editor).toContainText('tile[16][16];');
  await expect(page.getByText('edited since')).toBeVisible();
});
