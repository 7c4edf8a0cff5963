import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { getCatalogue } from '../../../shared/api/metrics.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { driverEnvironment } from './environment.ts';
import { hasGpu } from './has-gpu.ts';
import { testSimulator } from './testing/test-simulator.ts';

async function stateFileOf(config: Parameters<typeof testApp>[0]) {
  const { app } = testApp(config);
  const { env } = await app.get(driverEnvironment);
  return { app, file: env.ZESCOPE_SIMULATOR_STATE! };
}

function machineWith(files: Record<string, string>) {
  const root = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
  return root;
}

test('nothing is simulated unless it is asked for', async () => {
  const { app } = testApp();
  expect(await app.get(driverEnvironment)).toEqual({ env: app.config.env, model: null });
});

test('an unknown model is bad input', async () => {
  await expect(testApp({ simulate: 'b580' }).app.get(driverEnvironment)).rejects.toMatchObject({
    kind: 'input',
    message: 'There is no simulated model "b580".',
  });
});

test('a server’s state is in its data folder, a command’s is temporary, and the environment’s wins', async () => {
  const dataDir = temporaryFolder();
  expect((await stateFileOf({ simulate: 'max', mode: 'serve', dataDir })).file).toBe(`${dataDir}/simulator/max.state`);

  const lone = await stateFileOf({ simulate: 'max', dataDir });
  expect(lone.file).not.toContain(dataDir);
  await lone.app.close();
  expect(existsSync(path.dirname(lone.file))).toBe(false);

  const { env } = testSimulator('max');
  expect((await stateFileOf({ mode: 'serve', env })).file).toBe(env.ZESCOPE_SIMULATOR_STATE);
});

test('the driver serves a catalogue file, with units inferred from its words', async () => {
  const rows = [
    'MetricSet\tSymbolName\tLongName',
    'Mine\tGpuTime\t',
    'Mine\tIdle\tThe percentage of time.',
    'Mine\tDRAM_BYTE_READ\t',
  ];
  const simulateCatalogue = path.join(machineWith({ 'mine.tsv': rows.join('\n') }), 'mine.tsv');
  const { groups, metrics } = await testApp({ simulateCatalogue }).api.call(getCatalogue, { device: 0 });
  expect(groups.map(({ name }) => name)).toEqual(['Mine', 'Mine']);
  expect(metrics.slice(0, 3).map(({ unit }) => unit)).toEqual(['ns', '%', 'bytes']);
});

test('a GPU counts if it is Intel’s or NVIDIA’s and has a device node', () => {
  const card = (vendor: string) => ({ 'sys/class/drm/renderD128/device/vendor': `${vendor}\n` });
  const node = { 'dev/dri/renderD128': '' };
  expect(hasGpu(machineWith({ ...node, ...card('0x8086') }))).toBe(true);
  expect(hasGpu(machineWith({ 'dev/nvidiactl': '' }))).toBe(true);
  expect(hasGpu(machineWith(card('0x8086')))).toBe(false);
  expect(hasGpu(machineWith({ ...node, ...card('0x1af4') }))).toBe(false);
});
