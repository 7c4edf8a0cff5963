import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { catalogueProblem, openProblem } from './causes.ts';

/** A machine with both kernel drivers loaded, of which one runs the GPU. */
function machine(driver: string, { i915, xe }, privileged = false) {
  const root = temporaryFolder();
  const folder = (name) => (mkdirSync(path.join(root, name), { recursive: true }), path.join(root, name));
  symlinkSync(folder(`sys/bus/pci/drivers/${driver}`), path.join(folder('sys/class/drm/renderD128/device'), 'driver'));
  writeFileSync(path.join(folder('proc/sys/dev/i915'), 'perf_stream_paranoid'), `${i915}\n`);
  writeFileSync(path.join(folder('proc/sys/dev/xe'), 'observation_paranoid'), `${xe}\n`);
  return { root, privileged };
}

const refusal = new Error('zetMetricStreamerOpen failed: ZE_RESULT_ERROR_UNKNOWN');

test.each([
  ['i915', 'dev.i915.perf_stream_paranoid'],
  ['xe', 'dev.xe.observation_paranoid'],
])('a refusal on %s names its own setting', (driver, setting) => {
  expect(openProblem(refusal, machine(driver, { i915: 1, xe: 1 }))).toMatchObject({
    reason: 'denied',
    fix: `Run \`sudo sysctl ${setting}=0\`.`,
  });
});

test('nobody is told to change a setting that is right, is the other driver’s, or does not bind them', () => {
  for (const system of [machine('xe', { i915: 1, xe: 0 }), machine('xe', { i915: 1, xe: 1 }, true)]) {
    expect(openProblem(refusal, system).fix).toBe('Stop any other profiler or zescope, or ask for a longer period.');
  }
});

test('only the library that is missing is named', () => {
  expect(catalogueProblem('it failed', ['libigdml.so.1']).fix).toBe('Install intel-metrics-library.');
  expect(catalogueProblem('it failed', []).fix).toMatch(/^Update/);
});
