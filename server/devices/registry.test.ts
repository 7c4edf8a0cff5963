import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { devicesTopic } from '../../shared/api/devices.ts';
import { sysman } from '../drivers/level-zero/driver.ts';
import { findKernelDevice } from '../kernels/device.ts';
import { Ranges } from '../telemetry/frequency/ranges.ts';
import { startTelemetry } from '../telemetry/start.ts';
import { recordFeed, sampling, simulated } from '../telemetry/testing/watch.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';
import { topics } from '../app/topics.ts';
import { deviceRegistry } from './registry.ts';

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

test('the CPU, asked for by name, is as the whole list has it', async () => {
  const { app } = testApp();
  const cpu = await findKernelDevice(app, 'cpu');
  expect((await app.get(deviceRegistry).list()).devices).toContainEqual(cpu);
});

test('a GPU that comes after the start is listed, sampled and counted', async () => {
  const { sim, app } = simulated('arc', { noGpu: true });
  const seen = recordFeed(app);
  await startTelemetry(app);
  expect((await app.get(deviceRegistry).list()).devices.filter(({ simulated }) => simulated)).toEqual([]);
  sim.set({ noGpu: false });
  await expect.poll(() => app.get(topics).read(devicesTopic)?.devices[0]).toMatchObject({ simulated: true });
  expect((await app.get(deviceRegistry).find(0)).unavailable).toEqual({});
  await seen.more(1, 'Card power');
});

test('looking again keeps the cards, and their sampling goes on under an id that they are given', async () => {
  const { app, service, seen } = await sampling('arc');
  const registry = app.get(deviceRegistry);
  const before = await registry.list();
  await registry.refresh();
  expect(await registry.list()).toEqual(before);

  const device = { ...before.devices[0], uuid: 'core', aliases: [before.devices[0].uuid] };
  await sysman.adoptIds(app, [device]);
  await seen.more(1, 'Card power', { device: 'core' });
  expect((await service.read()).map(({ uuid }) => uuid)).toEqual(['core']);
  expect((await new Ranges(app).read('core'))[0].range.value).toBeDefined();
});
