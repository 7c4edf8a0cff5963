// Telemetry through Intel's real drivers. What is expected is what was planted in the stand-in and its /sys.
import { chmodSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test, vi } from 'vitest';
import { listAlerts, listRules } from '../shared/api/alerts.ts';
import { listDevices } from '../shared/api/devices.ts';
import { runDoctor } from '../shared/api/doctor.ts';
import { getTelemetry } from '../shared/api/telemetry.ts';
import { getBuckets, getStatistics, getTimeline } from '../shared/api/timeline.ts';
import { headline } from '../shared/telemetry/summary.ts';
import { flagNames } from '../shared/telemetry/throttle.ts';
import { sensorOf } from '../server/telemetry/testing/watch.ts';
import { accounts, type Account, type Machine } from './machine.ts';
import { i915 } from './sysfs/i915.ts';
import { xe } from './sysfs/xe.ts';
import { testMachine } from './test-machine.ts';

const near = (value: number) => ({ value: expect.closeTo(value, 0) });

async function watch(machine: Machine, as: Account = 'user') {
  const { api } = await machine.serve([], { as });
  const all = async () => {
    const { series, startNs, endNs } = await api.call(getTimeline, { source: 'live' });
    return { source: 'live', series, startNs, endNs: endNs + 60e9 };
  };
  return {
    api,
    card: async () => (await api.call(getTelemetry, {})).devices[0],
    gpus: async () => (await api.call(listDevices, {})).devices.filter(({ kind }) => kind !== 'cpu'),
    alerts: async () => (await api.call(listAlerts, {})).alerts,
    verdict: async () => (await api.call(runDoctor, {})).checks.find(({ capability }) => capability === 'Telemetry'),
    annotations: async () => api.call(getBuckets, { ...(await all()), series: [], pixels: 1000 }),
    async statistics(name: string) {
      const { series, ...request } = await all();
      const ids = series.filter((one) => one.name === name).map(({ id }) => id);
      return ids.length === 0 ? undefined : (await api.call(getStatistics, { ...request, series: ids })).statistics[0];
    },
  };
}

const engines = (card) =>
  Object.fromEntries(
    card.sensors.filter(({ kind }) => kind === 'engine').map(({ name, readings }) => [name, readings.utilization]),
  );

const reasons = (card, clock: string) => flagNames(sensorOf(card, 'frequency', clock).throttleReasons.value);

describe('an Arc B580 under xe', () => {
  test.each(accounts)('gives %s its temperatures, link, engines and throttle reasons', async (as) => {
    const machine = testMachine();
    await machine.startClient({ as });
    const server = await watch(machine, as);
    // Seven engines: (10 + 20 + 80 + 2 × 30 + 2 × 40) / 7.
    await expect
      .poll(async () => engines(await server.card()))
      .toMatchObject({
        'All engines': near(35.7),
        'Busiest engines': near(80),
        'Compute engines': near(80),
        'Media engines': near(35),
      });
    const card = await server.card();
    expect(Object.keys(engines(card)).filter((name) => /code/i.test(name))).toEqual(
      as === 'root' ? ['Codec engine 0', 'Codec engine 1'] : [],
    );
    expect(headline(card, null, 'utilization').source).toBe(as === 'user' ? 'fdinfo' : undefined);
    expect(headline(card, null, 'temperature').source).toBe(as === 'user' ? 'hwmon' : undefined);
    expect(headline(card, null, 'temperature').reading).toEqual({ value: 61 });
    expect(sensorOf(card, 'temperature', 'Memory').temperature).toEqual({ value: 66 });
    expect(sensorOf(card, 'pcie', 'PCIe')).toMatchObject({ linkGeneration: { value: 4 }, linkWidth: { value: 8 } });
    expect(card.identity.pciLink).toEqual({ value: 'Gen 4 x8' });
    expect(sensorOf(card, 'memory', 'Memory').memoryUsed).toEqual({ value: 3 * 2 ** 30 });
    expect([reasons(card, 'GPU'), reasons(card, 'Media')]).toEqual([['power limit'], []]);

    machine.tree.put(`${xe.frequency}/throttle`, { reason_vr_tdc: 1 });
    await expect
      .poll(async () => (await server.annotations()).spans.map(({ name }) => name))
      .toEqual(['power limit, regulator current limit']);
    expect(await server.gpus()).toMatchObject([{ pciAddress: '0000:03:00.0', tiles: 1 }]);
  });

  test('gives each denial its own fix, and following one works', async () => {
    const machine = testMachine();
    machine.setFault('hides-memory-use');
    machine.setFault('open-pmu');
    await machine.startClient({ as: 'root' });
    const server = await watch(machine);
    const card = await server.card();
    const denied = (fix: RegExp) => ({
      missing: expect.objectContaining({ reason: 'denied', fix: expect.stringMatching(fix) }),
    });
    const files = /chmod o\+r (\S+telem1\/telem) (\S+telem2\/telem)`/;
    expect(sensorOf(card, 'memory', 'Memory')).toMatchObject({
      memoryUsed: denied(/CAP_PERFMON/),
      memoryFree: denied(/CAP_PERFMON/),
      readBandwidth: denied(files),
    });
    const { power } = sensorOf(card, 'power', 'GPU');
    expect(power).toEqual(denied(files));
    // The busy process is another user's, and perf_event_paranoid does not help with this driver.
    expect(headline(card, null, 'utilization').limitation.fix).toMatch(/^Run zescope as root\. .*nobody else/);
    expect((await server.verdict()).fix).toMatch(/chmod.*Memory: .*CAP_PERFMON.*Engines: /);

    for (const file of files.exec(power.missing.fix).slice(1)) chmodSync(path.join(machine.tree.top, file), 0o444);
    await expect.poll(async () => sensorOf(await server.card(), 'power', 'GPU').power.value).toBeGreaterThan(0);
  });

  test('gives no false power when its energy counter steps back and returns, and no gap when it wraps', async () => {
    const machine = testMachine();
    const server = await watch(machine, 'root');
    const energy = async () => sensorOf(await server.card(), 'power', 'Card').energy.value;
    const gains = async (joules: number) => {
      const from = await vi.waitUntil(energy, { timeout: 30_000 });
      await expect.poll(energy).toBeGreaterThan(from + joules);
    };
    for (const joules of [900, 0]) {
      await gains(90);
      machine.plant({ 'energy-step-back-joules': joules });
    }
    await gains(90);
    // The counter and its clock are read a moment apart, which a busy machine stretches. The return would be 4,650 W.
    expect((await server.statistics('Card power')).max).toBeLessThan(600);

    // Planting this is a jump, which costs one sample. The wrap comes 3 s later.
    const { missing } = await server.statistics('Card power');
    machine.plant({ 'energy-joules': 262_144 - 450 });
    await gains(700);
    expect((await server.statistics('Card power')).missing).toBe(missing + 1);
  });

  test.each(['wedged', 'unplugged'] as const)('is a gap and an alert when %s, until it recovers', async (fault) => {
    const machine = testMachine();
    const server = await watch(machine);
    const { uuid } = await server.card();
    machine.setFault(fault);
    const message = expect.stringMatching(fault === 'wedged' ? /wedged/ : /gone|lost/);
    await expect.poll(server.alerts).toMatchObject([{ state: 'firing', device: uuid, message }]);
    expect(headline(await server.card(), null, 'temperature').reading.missing.reason).toBe('failed');
    expect(await server.verdict()).toMatchObject({ state: 'failed', message, fix: expect.any(String) });
    machine.setFault(fault, false);
    await expect.poll(server.alerts).toMatchObject([{ state: 'resolved' }]);
    expect((await server.annotations()).gaps).toContainEqual(expect.objectContaining({ reason: 'device-lost' }));
  });

  test('is named by the doctor and alerted on when wedged from the start, and is whole once it recovers', async () => {
    const machine = testMachine();
    machine.setFault('wedged');
    const doctor = await machine.zescope(['doctor'], { as: 'user' });
    expect(doctor.stdout).toMatch(
      /FAILED +Level Zero: .*0000:03:00\.0, which is wedged.*FAILED +Telemetry: The GPU is wedged/s,
    );
    const server = await watch(machine);
    await expect.poll(server.alerts).toMatchObject([{ state: 'firing', message: expect.stringContaining('wedged') }]);
    const [{ uuid }] = await server.gpus();
    machine.setFault('wedged', false);
    await expect.poll(server.alerts).toMatchObject([{ state: 'resolved' }]);
    const gpus = await server.gpus();
    expect(gpus).toMatchObject([{ uuid, name: expect.stringContaining('B580') }]);
    expect(gpus[0].unavailable.kernels).toBeUndefined();
  });

  test('is found when it is plugged in after the start', async () => {
    const machine = testMachine('xe', { pluggedIn: false });
    const server = await watch(machine);
    expect(await server.gpus()).toEqual([]);
    machine.plugIn();
    await expect.poll(async () => (await server.gpus())[0]?.name).toContain('B580');
    await expect.poll(async () => headline(await server.card(), null, 'temperature').reading).toEqual({ value: 61 });
    expect((await server.gpus())[0].unavailable.kernels).toBeUndefined();
  });

  test('lends nothing to a simulated card at its address', async () => {
    const machine = testMachine();
    machine.setFault('wedged');
    const cards = (await machine.zescope(['telemetry', '--simulate', 'arc', '--json'])).json().devices;
    expect(cards).toMatchObject([{ status: { state: 'ok' }, identity: { pciAddress: { value: '0000:03:00.0' } } }]);
    expect(cards[0].sensors.filter(({ sources }) => sources)).toEqual([]);
  });
});

describe('a Tiger Lake under i915 and the driver of 2022', () => {
  // Its PCI address, with the mark of tile 0. The core API's once went without the mark.
  const [MARKED, UNMARKED] = ['01', '00'].map((mark) => `${mark}000000-0000-0000-0000-000002000000`);

  test.each(accounts)('is one device for %s, with its engines and throttle reasons', async (as) => {
    const machine = testMachine('i915');
    machine.tree.put(i915.gt, { throttle_reason_status: 1, throttle_reason_ratl: 1 });
    await machine.startClient({ as });
    const server = await watch(machine, as);
    const [gpu, ...others] = await server.gpus();
    expect(others).toEqual([]);
    expect(gpu).toMatchObject({ uuid: MARKED, tiles: 1, pciAddress: '0000:00:02.0' });
    expect(gpu.aliases).toEqual([UNMARKED, '00000000-0000-0000-0000-9a4900008086']);
    expect(gpu.unavailable.kernels ?? gpu.unavailable.telemetry).toBeUndefined();
    for (const device of gpu.aliases) expect((await server.api.call(getTelemetry, { device })).devices).toHaveLength(1);
    await expect.poll(async () => engines(await server.card())).toMatchObject({ 'Render engines': near(10) });
    expect(reasons(await server.card(), 'GPU')).toEqual(['average thermal limit']);
  });

  test('keeps a rule that names it by an alias, and is lost when wedged', async () => {
    const machine = testMachine('i915');
    const dataDir = path.join(machine.folder, 'root/data');
    await machine.zescope(['alerts', '--data-dir', dataDir]);
    const state = new Database(path.join(dataDir, 'state.sqlite'));
    state.prepare(`UPDATE rules SET rule = json_set(rule, '$.device', ?)`).run(UNMARKED);
    state.close();
    const { api } = await machine.serve(['--data-dir', dataDir]);
    await expect.poll(async () => (await api.call(listRules, {})).rules[0].device).toBe(MARKED);
    machine.setFault('wedged');
    await expect
      .poll(async () => (await api.call(listAlerts, {})).alerts)
      .toMatchObject([{ state: 'firing', device: MARKED, message: expect.stringContaining('wedged') }]);
  });
});
