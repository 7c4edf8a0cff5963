import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listDevices } from '../../../../shared/api/devices.ts';
import { getCatalogue } from '../../../../shared/api/metrics.ts';
import { findGroup, metricsOf } from '../../../../shared/counters/catalogue.ts';
import { describeLoaders } from '../../../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder } from '../../../testing/app.ts';
import { diagnoseCounters } from '../../../counters/diagnosis.ts';
import { rig } from '../../../counters/testing/rig.ts';
import { levelZeroCards } from './cards.ts';

describeLoaders(({ env, newer }) => {
  const cards = ({ app }) => app.get(levelZeroCards).cards();

  test('initialises by zeInitDrivers where the loader has it, with metrics on whatever the user’s settings', async () => {
    const machine = rig('arc', { env: { ...env, ZET_ENABLE_METRICS: '0', ZES_ENABLE_SYSMAN: '1' } });
    expect(await cards(machine)).toMatchObject([{ tiles: 1, counters: true }]);
    expect('zeInitDrivers' in (await machine.finish()).calls).toBe(newer);
  });

  test('falls back on zeInit with an old driver, and streams on the device’s clock', async () => {
    const machine = rig('max', { env, conditions: { oldDriver: true } });
    const stream = await machine.stream(['GpuTime']);
    await stream.rows.grows(5);
    expect(stream.info.alignment).toBe('approximate');
    expect((await machine.finish()).calls.zeInit).toBeGreaterThan(0);
  });

  test('finds the cards in a fresh process when metrics fail the initialisation, and names the library', async () => {
    const machine = rig('arc', { env, conditions: { metricsLibrariesMissing: true } });
    const [device] = await machine.devices();
    expect(Object.keys(device.unavailable)).toEqual(['counters']);
    expect(device.unavailable.counters?.fix).toMatch(/metrics-(discovery|library)/);
    await expect(machine.stream(['GpuTime'], { device: '0' })).rejects.toThrow(/No counters on .*zeInit\w* failed/);
  });

  test('a card whose groups cannot be listed has no counters, with the driver’s answer', async () => {
    const [card] = await cards(rig('arc', { env, conditions: { metricsLibraryOld: true } }));
    expect(card.counters.message).toContain('zetMetricGroupGet failed: ZE_RESULT_ERROR_UNKNOWN');
  });

  test('a card that lists no groups, with SUCCESS, has no counters and keeps the rest', async () => {
    const empty = path.join(temporaryFolder(), 'empty.tsv');
    writeFileSync(empty, '');
    const [{ unavailable }] = await rig('arc', { env: { ...env, ZESCOPE_SIMULATOR_CATALOGUE: empty } }).devices();
    expect(unavailable).toEqual({
      counters: expect.objectContaining({ message: expect.stringContaining('it lists no metric groups') }),
    });
  });

  test('says that there is no GPU, and leaves no process running', async () => {
    const machine = rig('arc', { env, conditions: { noGpu: true } });
    await expect(cards(machine)).rejects.toThrow('No driver found an Intel GPU');
    expect(machine.sim.read().pids).toEqual([]);
  });

  test('does not advise --simulate when it is the simulated GPU that failed to start', async () => {
    const machine = rig('arc', { env, conditions: { noGpu: true } });
    await expect(machine.stream(['GpuTime'], { device: 'cpu' })).rejects.toMatchObject({
      fix: expect.stringMatching(/^The simulated GPU did not start: .*No driver found an Intel GPU/),
    });
  });

  test('names the render group when the render node is denied', async () => {
    const { api } = rig('arc', { env, conditions: { renderNodeDenied: true } });
    const { problems } = await api.call(listDevices, {});
    expect(problems.find(({ source }) => source === 'Level Zero')?.fix).toContain('render');
  });

  test('sees the same cards in any hierarchy and over several drivers, and joins them with Sysman’s', async () => {
    const flat = rig('max', { env: { ...env, ZE_FLAT_DEVICE_HIERARCHY: 'FLAT' }, conditions: { driverPerCard: true } });
    const composite = rig('max', { env: { ...env, ZE_FLAT_DEVICE_HIERARCHY: 'COMPOSITE' } });
    expect(await cards(flat)).toEqual(await cards(composite));
    expect((await flat.devices()).map(({ tiles, unavailable }) => [tiles, unavailable])).toEqual([
      [2, {}],
      [2, {}],
    ]);
  });

  test('streams the one tile that an affinity mask leaves, under its own card and number', async () => {
    const machine = rig('max', { env: { ...env, ZE_FLAT_DEVICE_HIERARCHY: 'FLAT', ZE_AFFINITY_MASK: '3' } });
    const stream = await machine.stream(['GpuTime']);
    expect(stream.streams()).toMatchObject([{ tile: 1 }]);
    await expect(machine.stream(['GpuTime:tile=0'])).rejects.toThrow('ZE_AFFINITY_MASK hides tile 0');
    expect((await machine.finish()).totals).toMatchObject([{ device: 1, tile: 1 }]);
  });

  test('keys groups on name and sampling, and aggregates by unit and not by type', async () => {
    const catalogue = await rig('arc', { env }).api.call(getCatalogue, { device: 0 });
    const [streamed, queried] = ['time', 'event'].map((sampling) =>
      Object.fromEntries(metricsOf(catalogue, findGroup(catalogue, 'ComputeBasic', sampling)).map((m) => [m.name, m])),
    );
    expect([streamed.ReportLost, queried.ReportLost?.aggregation]).toEqual([undefined, 'or']);
    expect(streamed).toMatchObject({
      GpuTime: { kind: 'duration', unit: 'ns', aggregation: 'sum' },
      GPU_BUSY: { kind: 'duration', unit: '%', aggregation: 'mean' },
      AvgGpuCoreFrequencyMHz: { kind: 'event', aggregation: 'mean' },
      QueryBeginTime: { aggregation: 'none' },
      ReportReason: { aggregation: 'none' },
    });
  });

  test('the diagnosis opens a streamer to find out, and closes it', async () => {
    const { app, sim, devices } = rig('arc', { env });
    const [device] = await devices();
    expect(await diagnoseCounters(app, device)).toBeUndefined();
    expect(sim.read().totals).toMatchObject([{ open: false }]);
    sim.set({ otherProfiler: true });
    expect((await diagnoseCounters(app, device))?.message).toContain('another profiler');
  });
});

const hasIntelDriver = existsSync('/usr/lib/x86_64-linux-gnu/libze_intel_gpu.so.1');

test.skipIf(!hasIntelDriver)(
  'finds both tiles on Intel’s own driver, which has no counters without hardware',
  async () => {
    const env = {
      NEOReadDebugKeys: '1',
      SetCommandStreamReceiver: '1',
      ProductFamilyOverride: 'pvc',
      HardwareInfoOverride: '2x4x16',
      CreateMultipleSubDevices: '2',
    };
    // The driver writes a trace into the working directory.
    const [device] = (await runCli(['devices', '--json'], { env, cwd: temporaryFolder() })).json().devices;
    expect(device).toMatchObject({ kind: 'level-zero', simulated: false, tiles: 2 });
    expect(device.unavailable.counters.fix).toMatch(/metrics-(discovery|library)/);
  },
);
