import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../testing/app.ts';
import { queryFailure } from './query-failure.ts';

const failed = (call, code) => Object.assign(new Error(`${call} failed: ${code}`), { call, code });
const refusal = failed('zetMetricQueryPoolCreate', 'ZE_RESULT_ERROR_INVALID_ARGUMENT');

function machineWith(paranoid: number) {
  const root = temporaryFolder();
  const at = (file: string) => path.join(root, file);
  for (const folder of ['sys/class/drm/card0/device', 'proc/sys/dev/xe', 'xe'])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at('xe'), at('sys/class/drm/card0/device/driver'));
  writeFileSync(at('proc/sys/dev/xe/observation_paranoid'), `${paranoid}\n`);
  return root;
}

test('a refused query names the sysctl if it is set, and otherwise another profiler', () => {
  expect(queryFailure(refusal, machineWith(1))).toMatchObject({
    kind: 'denied',
    fix: expect.stringContaining('dev.xe.observation_paranoid=0'),
  });
  expect(queryFailure(refusal, machineWith(0))).toMatchObject({ fix: expect.stringContaining('other profiler') });
});

test('a failure of the kernel itself is left as it is', () => {
  const fault = failed('zeCommandQueueSynchronize', 'ZE_RESULT_ERROR_DEVICE_LOST');
  expect(queryFailure(fault, machineWith(1))).toBe(fault);
});
