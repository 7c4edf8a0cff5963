import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listDevices } from '../../../shared/api/devices.ts';
import { setFrequency } from '../../../shared/api/frequency.ts';
import { presetsOf } from '../../../shared/counters/presets.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { nowNs } from '../../system/clock.ts';
import { testApp } from '../../testing/app.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { fakeNvmlEnv, recordFeed, sensorOf } from '../../telemetry/testing/watch.ts';
import { gpmBackend } from './gpm.ts';
import { NvmlBackend, nvmlBackend } from './backend.ts';

const FIRST = 'abcdef00-1111-2222-3333-444444444440';

test('reads the cards that it may open, in our units, with throttling and processes', async () => {
  const { app } = testApp({ env: fakeNvmlEnv() });
  const seen = recordFeed(app);
  const service = app.get(telemetry);
  await service.sample();
  const [first, second, ...others] = (await service.read()).filter((card) => card.interface === 'NVML');

  expect(others).toEqual([]);
  expect(first).toMatchObject({
    uuid: FIRST,
    name: 'Fake GPU 0',
    tiles: [],
    identity: { pciAddress: { value: '0000:1a:00.0' } },
  });
  expect(first.identity.serialNumber.missing.reason).toBe('denied');
  const figures = ['power', 'temperature', 'actualFrequency', 'utilization', 'memoryUsed'];
  expect(figures.map((figure) => headline(first, null, figure).reading.value)).toEqual([
    698.5,
    71,
    1755,
    97,
    3 * 2 ** 30,
  ]);
  expect(headline(first, null, 'requestedFrequency').reading.missing.reason).toBe('unsupported');
  expect(sensorOf(first, 'fan', 'Fan').fanLevel.missing.reason).toBe('unsupported');
  expect(headline(second, null, 'power').reading.value).toBe(70.25);
  expect(new Set(seen.valuesOf('Card energy'))).toEqual(new Set([2.5]));

  // The second card is only idle, which is no episode.
  expect(seen.spans()).toMatchObject([{ device: FIRST, name: 'power limit, thermal limit' }]);
  expect(first.processes.value).toHaveLength(40);
  expect(first.processes.value[1]).toMatchObject({ command: { missing: {} }, memoryBytes: { missing: {} } });
  const { sharedWith } = await service.interference(FIRST, nowNs(), nowNs());
  expect(sharedWith.value).toMatchObject([{ pid: 1, memoryBytes: { value: 4096 }, engines: ['compute'] }]);
});

test('follows a card that falls off the bus and returns', async () => {
  const env = fakeNvmlEnv();
  const { app } = testApp({ env });
  const service = app.get(telemetry);
  const state = async () => (await service.read()).find(({ uuid }) => uuid === FIRST).status.state;
  await service.sample();
  writeFileSync(env.FAKE_NVML_LOST, '');
  await expect.poll(state).toBe('lost');
  rmSync(env.FAKE_NVML_LOST);
  await expect.poll(state).toBe('ok');
});

test('streams GPM where the card has it, and never sets a clock', async () => {
  const { app, api } = testApp({ env: fakeNvmlEnv(), allowFrequencyControl: true });
  const seen = recordFeed(app);
  const [device, older] = (await api.call(listDevices, {})).devices.filter(({ name }) => name.startsWith('Fake'));
  expect(device.unavailable.counters).toBeUndefined();
  expect(older.unavailable.counters.message).toMatch(/Hopper/);
  const [overview] = presetsOf(await app.get(gpmBackend).catalogue(device, null));
  expect(overview.events).toEqual(['GraphicsActive', 'SmActive', 'SmOccupancy', 'DramBandwidthUse']);
  await expect(api.call(setFrequency, { device: FIRST, minMHz: 500, maxMHz: 900 })).rejects.toThrow(
    /cannot set the clock of/,
  );

  const stream = await app
    .get(gpmBackend)
    .start({ device, tile: null, group: 'GPM', periodNs: 1e6, onProblem: () => {} });
  await seen.more(2, 'SmActive');
  await stream.stop();
  expect(stream.periodNs).toBe(200e6);
  // The fake gives each metric its id in NVIDIA's manual.
  const names = [
    'GraphicsActive',
    'SmActive',
    'SmOccupancy',
    'IntegerActive',
    'TensorActive',
    'DramBandwidthUse',
    'Fp64Active',
    'Fp32Active',
    'Fp16Active',
    'PcieSent',
    'PcieReceived',
    'NvlinkSent',
  ];
  expect(names.map((name) => seen.valuesOf(name)[0])).toEqual([
    1,
    2,
    3,
    4,
    5,
    10,
    11,
    12,
    13,
    20 * 2 ** 20,
    21 * 2 ** 20,
    NaN,
  ]);
});

test('names the cause when the kernel driver is not loaded', async () => {
  const { app } = testApp({ env: { ...fakeNvmlEnv(), FAKE_NVML_NO_DRIVER: '1' } });
  await expect(app.get(telemetry).samplerOf(nvmlBackend).discover()).rejects.toMatchObject({
    fix: expect.stringContaining('kernel driver'),
  });
});

test('starts no process where the library is not installed', async ({ skip }) => {
  const library = new NvmlBackend(testApp().app);
  const outcome = await library.open().catch((error) => error.message);
  const pid = await library.host.pid();
  await library.host.close();
  skip(!/is not installed/.test(String(outcome)), 'This machine has NVML.');
  expect(pid).toBeUndefined();
});
