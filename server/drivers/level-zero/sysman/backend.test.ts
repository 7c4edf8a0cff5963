import { expect, test } from 'vitest';
import { listDevices } from '../../../../shared/api/devices.ts';
import { headline } from '../../../../shared/telemetry/summary.ts';
import { levelZeroCards } from '../counters/cards.ts';
import { describeLoaders } from '../../../devices/simulator/testing/test-simulator.ts';
import { simulated } from '../../../telemetry/testing/watch.ts';
import { sysmanBackend } from './backend.ts';

describeLoaders(({ env, newer }) => {
  const open = async (...[model, conditions, extra]) => {
    const machine = simulated(model, conditions, { env: { ...env, ...extra } });
    const library = machine.app.get(sysmanBackend);
    return { ...machine, library, opened: await library.open() };
  };

  test.for([
    { model: 'arc', tiles: [0], standalone: true },
    { model: 'max', tiles: [2, 2], standalone: true },
    { model: 'igpu', tiles: [0], standalone: false },
  ])('reads $model in one mode, and breaks no rule of the driver', async ({ model, tiles, standalone }) => {
    const { sim, app, service } = simulated(model, {}, { env });
    const cards = await service.read();
    await app.close();

    const { calls, violations, pids } = sim.read();
    const usesZesInit = newer && standalone;
    expect(cards.map((card) => card.tiles.length)).toEqual(tiles);
    for (const card of cards) {
      expect(card).toMatchObject({ interface: usesZesInit ? 'Sysman' : 'legacy Sysman', provenance: 'simulated' });
      expect(headline(card, null, 'power').reading.value).toBeGreaterThan(1);
    }
    expect(Boolean(calls.zeInit || calls.zeInitDrivers)).toBe(!usesZesInit);
    expect({ violations, pids }).toEqual({ violations: [], pids: [] });
  });

  test('tells a GPU that may not be opened from one that is not there, and keeps no host', async () => {
    const denied = simulated('arc', { renderNodeDenied: true }, { env });
    await expect(denied.service.samplerOf(sysmanBackend).discover()).rejects.toMatchObject({
      kind: 'denied',
      fix: expect.stringContaining('render'),
    });
    expect(await denied.app.get(sysmanBackend).host.pid()).toBeUndefined();

    const absent = simulated('arc', { noGpu: true }, { env });
    await expect(absent.service.samplerOf(sysmanBackend).discover()).rejects.toThrow(/No driver found an Intel GPU/);
    expect(await absent.service.read()).toEqual([]);
  });

  test("lists whole cards of every driver, whatever the user's settings for the driver", async () => {
    const settings = {
      ZE_FLAT_DEVICE_HIERARCHY: 'FLAT',
      ZE_AFFINITY_MASK: '3',
      ZET_ENABLE_METRICS: '1',
      ZES_ENABLE_SYSMAN: '1',
    };
    const { opened } = await open('max', { driverPerCard: true, metricsLibrariesMissing: true }, settings);
    expect(opened.interface).toBe(newer ? 'Sysman' : 'legacy Sysman');
    expect(new Set(opened.cards.flatMap((card) => [card.uuid, ...card.tileUuids])).size).toBe(6);
  });

  if (newer)
    test('falls back in a fresh process when zesInit is there but does not work', async () => {
      const { sim, app, service } = simulated('arc', {}, { env });
      sim.fault('zesInit', { fail: 'UNSUPPORTED_FEATURE' });
      const { host } = app.get(sysmanBackend);
      await host.call('ping', null);
      const first = await host.pid();
      expect((await service.samplerOf(sysmanBackend).discover()).interface).toBe('legacy Sysman');
      expect(await host.pid()).not.toBe(first);
      expect(sim.read().violations).toEqual([]);
    });

  if (newer)
    test('falls back on an old driver', async () => {
      expect((await open('arc', { oldDriver: true })).opened.interface).toBe('legacy Sysman');
    });

  test('needs zesInit on Xe2, and says so where the loader has none', async () => {
    if (newer) expect((await open('arc', { xe2: true })).opened.interface).toBe('Sysman');
    else
      await expect(open('arc', { xe2: true })).rejects.toMatchObject({ fix: expect.stringContaining('newer loader') });
  });

  test('finds the card and the number of a tile that the core API lists alone', async () => {
    const alone = { ZE_FLAT_DEVICE_HIERARCHY: 'FLAT', ZE_AFFINITY_MASK: '3' };
    const { app, opened } = await open('max', {}, alone);
    const [core] = await app.get(levelZeroCards).cards();
    const { uuid, tileUuids } = opened.cards[1];
    expect(core).toMatchObject({ uuid, visibleTiles: [1] });
    // Intel's driver marks a tile with its number plus one, in the byte that is printed first.
    expect(tileUuids).toEqual([`01${uuid.slice(2)}`, `02${uuid.slice(2)}`]);
  });

  test('joins its cards to those of the core API by UUID, under an affinity mask too', async () => {
    const { api, service } = simulated('max', {}, { env: { ...env, ZE_AFFINITY_MASK: '2,3' } });
    const gpus = (await api.call(listDevices, {})).devices.filter(({ kind }) => kind === 'level-zero');
    const [first, second] = (await service.samplerOf(sysmanBackend).discover()).cards.map(({ uuid }) =>
      gpus.find((gpu) => gpu.uuid === uuid),
    );
    expect(gpus).toHaveLength(2);
    expect(second).toMatchObject({ tiles: 2, simulated: true });
    expect(second.unavailable.counters ?? second.unavailable.telemetry).toBeUndefined();
    expect(first.unavailable.counters.message).toBe('ZE_AFFINITY_MASK=2,3 hides it.');
    expect(first.unavailable.telemetry).toBeUndefined();
  });
});
