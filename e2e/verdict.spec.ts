import { expectAccessible } from './accessibility.ts';
import { expect, test } from './fixtures.ts';
import { dropFile } from './page.ts';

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
