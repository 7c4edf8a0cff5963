import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { requirements } from '../../../scripts/setup/requirements.js';
import { runDoctor } from '../../../shared/api/doctor.ts';
import { nativePath } from '../../system/paths.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { packagesFor } from '../../system/advice.js';
import { thisSystem } from '../../system/system.js';
import { runCli, temporaryFolder, testApp } from '../../testing/app.ts';
import { intelGpus } from './intel-machine.ts';
import { explainNoLevelZero } from './level-zero.ts';

async function checksOf(conditions, env = {}) {
  const simulator = testSimulator('arc', conditions);
  const { checks } = await testApp({ simulate: 'arc', env: { ...simulator.env, ...env } }).api.call(runDoctor, {});
  return Object.fromEntries(checks.filter(({ device }) => device !== 'cpu').map((check) => [check.capability, check]));
}

test('without the metrics libraries it names them, and telemetry and kernels still work', async () => {
  expect(await checksOf({ metricsLibrariesMissing: true })).toMatchObject({
    Counters: {
      state: 'failed',
      message: expect.stringContaining('libigdmd.so.1'),
      fix: expect.not.stringContaining('sysctl'),
    },
    Telemetry: { state: 'ok' },
    Kernels: { state: 'ok' },
  });
});

test('it finds another profiler by trying a stream, and tells denied sensors from absent ones', async () => {
  expect(await checksOf({ otherProfiler: true, sensorsDenied: true })).toMatchObject({
    Counters: { state: 'failed', message: expect.stringContaining('another profiler') },
    Telemetry: { state: 'partial', message: expect.stringContaining('Power') },
  });
});

test('where Sysman does not start, the card’s row has the driver’s own answer', async () => {
  expect(await checksOf({ xe2: true, oldDriver: true })).toMatchObject({
    Telemetry: { state: 'failed', message: expect.stringContaining('Neither zesInit nor legacy Sysman') },
  });
});

test('it names the render group, and each missing program’s package', async () => {
  expect(await checksOf({ renderNodeDenied: true }, { PATH: '' })).toMatchObject({
    'Level Zero': { state: 'failed', fix: expect.stringContaining('render') },
    'Kernel signatures': { state: 'absent', fix: expect.stringContaining('clang') },
    'Intel assembly': { state: 'absent', fix: expect.stringMatching(/igc.*ZESCOPE_IGA64/) },
    Sandbox: { state: 'absent', fix: expect.stringContaining('bubblewrap') },
  });
});

test('it names every package that the set-up asks for, when all that each brings is missing', async () => {
  const nothing = temporaryFolder();
  const lacking = [{ PATH: nothing, ZESCOPE_NATIVE_DIR: nothing }, { OCL_ICD_VENDORS: nothing }];
  const answers = await Promise.all(lacking.map((env) => runCli(['doctor', '--json'], { env })));
  const words = answers.flatMap(({ json }) => json().checks.flatMap(({ fix = '' }) => fix.match(/[\w+-]+/g) ?? []));
  // Without python3 the installation itself fails, and says so.
  const system = thisSystem(process.env);
  const packages = requirements
    .filter(({ forTests, need }) => !forTests && need !== 'python')
    .flatMap(({ need }) => packagesFor(need, system) ?? []);
  expect(packages).toContain('bubblewrap');
  expect(packages.filter((name) => !words.includes(name))).toEqual([]);
});

function folderWithJunk(name) {
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, name), 'junk');
  return folder;
}

test.each([[[]], [['--simulate', 'auto']], [['--simulate', 'arc']]])(
  'a loader that does not load is a failure, in the linker’s words (%j)',
  async (simulate) => {
    const LD_LIBRARY_PATH = folderWithJunk('libze_loader.so.1');
    const { code, json } = await runCli(['doctor', ...simulate, '--json'], { env: { LD_LIBRARY_PATH } });
    expect(code).toBe(1);
    expect(json().checks[0]).toMatchObject({ state: 'failed', message: expect.stringContaining('file too short') });
  },
);

test('so is a driver that does not load', async () => {
  const LD_LIBRARY_PATH = folderWithJunk('libze_intel_gpu.so.1');
  const { json } = await runCli(['doctor', '--json'], { env: { LD_LIBRARY_PATH } });
  expect(json().checks[0]).toMatchObject({ state: 'failed', message: expect.stringMatching(/driver.*file too short/) });
});

test('so is an addon that does not load, though Sysman finds the card, and `auto` says so to any command', async () => {
  const ZESCOPE_NATIVE_DIR = folderWithJunk('metrics.node');
  for (const name of ['clock.node', 'sysman.node', 'opencl.node', 'libze_simulator.so'])
    symlinkSync(nativePath(name), path.join(ZESCOPE_NATIVE_DIR, name));
  const options = { env: { ZESCOPE_NATIVE_DIR, ZESCOPE_LOG: 'error' } };
  const { json } = await runCli(['doctor', '--simulate', 'arc', '--json'], options);
  expect(json().devices[0].simulated).toBe(true);
  expect(json().checks[0]).toMatchObject({ state: 'failed', fix: expect.stringContaining('build/native') });
  expect((await runCli(['devices', '--simulate', 'auto'], options)).stderr).toContain('metrics.node: file too short');
});

test('a healthy device passes on the command line', async () => {
  const { code, json } = await runCli(['doctor', '--simulate', 'arc', '--json']);
  expect(json().devices[0].simulated).toBe(true);
  expect(
    json()
      .checks.filter(({ device }) => device)
      .map(({ state }) => state),
  ).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(json().checks[0].message).toContain('zescope self-check');
  expect(code).toBe(0);
});

test('--device leaves out the other devices, and their failures', async () => {
  const { env } = testSimulator('arc', { otherProfiler: true });
  const { code, json } = await runCli(['doctor', '--device', 'cpu', '--json'], { env });
  expect([code, json().devices.map(({ uuid }) => uuid)]).toEqual([0, ['cpu']]);
});

test('Intel GPUs are read from the PCI bus', () => {
  const root = temporaryFolder();
  for (const [address, vendor, type] of [
    ['0000:03:00.0', '0x8086', '0x030000'],
    ['0000:00:1f.3', '0x8086', '0x040300'],
  ]) {
    const folder = path.join(root, 'sys/bus/pci/devices', address);
    mkdirSync(path.join(folder, 'drm/renderD128'), { recursive: true });
    mkdirSync(path.join(root, 'xe'), { recursive: true });
    symlinkSync(path.join(root, 'xe'), path.join(folder, 'driver'));
    for (const [name, text] of Object.entries({ vendor, class: type, device: '0xe20b' }))
      writeFileSync(path.join(folder, name), `${text}\n`);
  }
  expect(intelGpus(root)).toMatchObject([
    { address: '0000:03:00.0', kernelDriver: 'xe', renderNode: { exists: false } },
  ]);
});

const node = { file: '/dev/dri/renderD128', exists: true, usable: true, group: 'video' };
const gpu = { address: '0000:03:00.0', deviceId: '0xe20b', kernelDriver: 'xe', renderNode: node };

test.each([
  [{ gpus: [] }, /no Intel GPU, though Intel’s driver is installed/],
  [{ gpus: [{ ...gpu, kernelDriver: undefined }] }, /No kernel driver/],
  [{ gpus: [{ ...gpu, kernelDriver: 'vfio-pci' }] }, /bound to vfio-pci/],
  [{ gpus: [{ ...gpu, renderNode: { ...node, exists: false } }] }, /--device \/dev\/dri/],
  [{ gpus: [{ ...gpu, renderNode: { ...node, usable: false } }] }, /usermod -aG video/],
  [{ gpus: [], hasWslGpu: true }, /Windows lends to WSL.*driver in Windows/],
  [{ driverFault: "version `GLIBCXX_3.4.32' not found" }, /GLIBCXX_3.4.32.*newer libstdc\+\+/],
  [{ hasLoader: false }, /libze1/],
  [{ hasDriver: false }, /libze_intel_gpu/],
  [{}, /0xe20b.*newer than the GPU/],
])('one answer of the driver is traced to its cause (%#)', (facts, cause) => {
  const problem = { reason: 'unsupported', message: 'zeInit failed: ZE_RESULT_ERROR_UNINITIALIZED' } as const;
  const { message, fix } = explainNoLevelZero({ gpus: [gpu], hasLoader: true, hasDriver: true, problem, ...facts });
  expect(`${message} ${fix}`).toMatch(cause);
});
