import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../testing/app.ts';
import { catalogueProblem, openProblem } from './causes.ts';

/** A machine with both kernel drivers loaded, of which one runs the GPU. */
function machine(driver: string, { i915, xe }, { capabilities = '0', ids = '0 0 4294967295' } = {}) {
  const root = temporaryFolder();
  const folder = (name) => (mkdirSync(path.join(root, name), { recursive: true }), path.join(root, name));
  symlinkSync(folder(`sys/bus/pci/drivers/${driver}`), path.join(folder('sys/class/drm/renderD128/device'), 'driver'));
  writeFileSync(path.join(folder('proc/sys/dev/i915'), 'perf_stream_paranoid'), `${i915}\n`);
  writeFileSync(path.join(folder('proc/sys/dev/xe'), 'observation_paranoid'), `${xe}\n`);
  writeFileSync(path.join(folder('proc/self'), 'status'), `Uid:\t0\t0\t0\t0\nCapEff:\t${capabilities}\n`);
  writeFileSync(path.join(folder('proc/self'), 'uid_map'), `${ids}\n`);
  return root;
}

const refusal = Object.assign(new Error('It failed.'), { code: 'ZE_RESULT_ERROR_UNKNOWN' });

test.each([
  ['i915', 'dev.i915.perf_stream_paranoid'],
  ['xe', 'dev.xe.observation_paranoid'],
])('a refusal on %s names its own setting', (driver, setting) => {
  expect(openProblem(refusal, machine(driver, { i915: 1, xe: 1 }))).toMatchObject({
    reason: 'denied',
    fix: `Run \`sudo sysctl ${setting}=0\`, on the host if this is a container.`,
  });
});

test('nobody is told to change a setting that is right, is the other driver’s, or does not bind them', () => {
  const perfmon = { capabilities: '0000004000000000' };
  for (const system of [machine('xe', { i915: 1, xe: 0 }), machine('xe', { i915: 1, xe: 1 }, perfmon)]) {
    expect(openProblem(refusal, system).fix).toBe('Stop any other profiler or zescope, or ask for a longer period.');
  }
});

test.each([
  ['with Docker’s usual capabilities', { capabilities: '00000000a80425fb' }],
  ['of a rootless container', { capabilities: '000001ffffffffff', ids: '0 1000 1' }],
])('the setting binds a root %s', (_, user) => {
  expect(openProblem(refusal, machine('i915', { i915: 1, xe: 0 }, user)).reason).toBe('denied');
});

test('only the library that is missing is named', () => {
  const { fix } = catalogueProblem('it failed', ['libigdml.so.1']);
  expect(fix).toContain('metrics-library');
  expect(fix).not.toContain('discovery');
  expect(catalogueProblem('it failed', []).fix).toMatch(/^Update/);
});
