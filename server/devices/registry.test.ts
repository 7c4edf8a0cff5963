import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findKernelDevice } from '../kernels/device.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';

function withoutLoader(simulate: string) {
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, 'libze_loader.so.1'), '');
  return testApp({ simulate, env: { LD_LIBRARY_PATH: folder } }).app;
}

test('a simulated GPU that was asked for and cannot start is an error, unless another device is named', async () => {
  const app = withoutLoader('arc');
  await expect(findKernelDevice(app, undefined)).rejects.toMatchObject({
    kind: 'environment',
    message: expect.stringMatching(
      /^The simulated GPU did not start: The Level Zero loader cannot be loaded .*file too short/,
    ),
    fix: expect.stringContaining('LD_LIBRARY_PATH'),
  });
  expect((await findKernelDevice(app, 'cpu')).kind).toBe('cpu');
});

test('`auto` does without one', async () => {
  expect((await findKernelDevice(withoutLoader('auto'), undefined)).simulated).toBe(false);
});
