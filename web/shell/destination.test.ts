import { expect, test } from 'vitest';
import { destinationOf } from './destination.ts';

const LAUNCH = '{\n  "version": 1,\n  "source": "gemm.cl"\n}';

test.each([
  ['gemm.cl', 'kernel void k() {}', 'live', 'kernels'],
  ['gemm.json', LAUNCH, 'recordings', 'kernels'],
  ['gemm.json', Buffer.from(`\uFEFF${LAUNCH}`, 'utf16le'), 'live', 'kernels'],
  ['trace.json', '{"traceEvents":[{"args":{"source":"a"}}]}', 'kernels', 'recordings'],
  ['run.ZESCOPE', '', 'kernels', 'recordings'],
  ['output.txt', '=== Device #0 Metrics ===', 'devices', 'recordings'],
  ['kernel.txt', 'kernel void k() {}', 'kernels', 'kernels'],
])('%s (case %#) finds its page', async (name, content, droppedOn, destination) => {
  expect(await destinationOf([new File([content], name)], droppedOn)).toBe(destination);
});
