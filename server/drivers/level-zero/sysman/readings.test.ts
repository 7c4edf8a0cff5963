import { expect, test } from 'vitest';
import { headline } from '../../../../shared/telemetry/summary.ts';
import { describeLoaders } from '../../../devices/simulator/testing/test-simulator.ts';
import { sampling, sensorOf, simulated } from '../../../telemetry/testing/watch.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);

describeLoaders(({ env }) => {
  test('gives the values that the driver emitted, for each card and tile', async () => {
    const { sim, app, service, card } = simulated('max', { noiseless: true, engineTimesInTicks: true }, { env });
    sim.holdTemperature(88, { device: 1, tile: 0 });
    sim.addRasErrors({ device: 1, tile: 1, count: 3 });
    await service.sample();
    const second = await card(1);
    await app.close();

    const emitted = (name, tile) =>
      sim.read().sensors.find((log) => log.device === 1 && log.tile === tile && log.name === name);
    expect(headline(second, 0, 'temperature').reading).toEqual({ value: 88 });
    expect(headline(second, 1, 'temperature').reading.value).toBeLessThan(88);
    expect(headline(second, 1, 'actualFrequency').reading.value).toBe(emitted('frequency.actual', 1).last);
    for (const tile of [null, 0, 1]) {
      expect(headline(second, tile, 'power').reading.value / emitted('power', tile).last).toBeCloseTo(1, 1);
    }
    expect(second.sensors.filter(({ kind, name }) => kind === 'power' && name === 'Card')).toHaveLength(1);
    const utilization = headline(second, 0, 'utilization').reading.value;
    expect(utilization).toBeGreaterThan(90);
    expect(utilization).toBeLessThan(100.5);
    const { readBandwidth, writeBandwidth, maxBandwidth } = sensorOf(second, 'memory', 'Memory', 0);
    expect(readBandwidth.value + writeBandwidth.value).toBeLessThan(maxBandwidth.value);
    expect(readBandwidth.value).toBeGreaterThan(maxBandwidth.value / 32);
    // Read at least twice, and the driver adds to what it is given.
    expect(sensorOf(second, 'errors', 'Correctable', 1)).toMatchObject({
      errors: { value: 3 },
      cacheErrors: { value: 3 },
    });
    expect(sensorOf(second, 'errors', 'Uncorrectable', 1).errors).toEqual({ value: 0 });
  });
});

test('writes series whose energy adds up to the counter, sampled 100 ms apart or more', async () => {
  const { sim, seen, stop, app } = await sampling('arc');
  await seen.more(3, 'Card power');
  await stop();
  await app.close();
  const counter = sim.read().sensors.find(({ name }) => name === 'energy');
  const joules = seen.valuesOf('Card energy');
  // A last round may be read between the final collection and the host's end.
  const unaccounted = (counter.max - counter.min) / 1e6 - sum(joules);
  if (counter.reads === joules.length + 1) expect(unaccounted).toBeCloseTo(0, 4);
  else expect(unaccounted).toBeGreaterThan(0);
  expect(Math.min(...seen.rowsOf('Card power').map(({ durationNs }) => durationNs))).toBeGreaterThan(99e6);
});

test('gives a reason, and no series, for what the driver answers with -1 or "unknown"', async () => {
  const { card, seen } = await sampling('arc', { sentinels: true, noTrafficCounters: true });
  const arc = await card();
  const unsupported = { missing: expect.objectContaining({ reason: 'unsupported' }) };
  expect(arc.identity).toMatchObject({ serialNumber: unsupported, boardNumber: unsupported, pciLink: unsupported });
  expect(sensorOf(arc, 'frequency', 'GPU')).toMatchObject({ tdpFrequency: unsupported, voltage: unsupported });
  expect(sensorOf(arc, 'power', 'Card').sustainedLimit).toEqual(unsupported);
  expect(sensorOf(arc, 'memory', 'Memory').readBandwidth).toEqual(unsupported);
  expect(sensorOf(arc, 'pcie', 'PCIe').received).toEqual(unsupported);
  const values = arc.sensors.flatMap(({ readings }) => Object.values(readings).flatMap(({ value }) => value ?? []));
  expect(Math.min(...values)).toBeGreaterThanOrEqual(0);
  expect(seen.valuesOf('Memory used')).not.toEqual([]);
  expect(seen.valuesOf('Memory read bandwidth')).toEqual([]);
});

test('tells denied from unsupported from busy from broken, for each reading alone', async () => {
  const { sim, card } = simulated('arc', { sensorsDenied: true });
  sim.fault('zesMemoryGetBandwidth', { fail: 'NOT_AVAILABLE' });
  sim.fault('zesFanGetState', { fail: 'HANDLE_OBJECT_IN_USE' });
  sim.fault('zesFrequencyGetRange', { fail: 'UNKNOWN' });
  sim.fault('zesDeviceProcessesGetState', { fail: 'UNSUPPORTED_FEATURE' });
  const arc = await card();
  expect(arc.status.state).toBe('ok');
  expect(sensorOf(arc, 'power', 'Card').power.missing).toMatchObject({ reason: 'denied', fix: expect.any(String) });
  expect(sensorOf(arc, 'power', 'Card').sustainedLimit.value).toBeGreaterThan(0);
  expect(sensorOf(arc, 'memory', 'Memory').readBandwidth.missing.reason).toBe('unsupported');
  expect(sensorOf(arc, 'fan', 'Fan').fanSpeed.missing.message).toMatch(/Another program/);
  expect(sensorOf(arc, 'frequency', 'GPU').rangeMax.missing.message).toMatch(/zesFrequencyGetRange.*UNKNOWN/);
  expect(sensorOf(arc, 'frequency', 'GPU').actualFrequency.value).toBeGreaterThan(0);
  expect(arc.processes.missing.reason).toBe('unsupported');
  // An empty list may conceal a permission problem.
  expect(arc.absent.temperature.message).toMatch(/may not read/);
  expect(arc.absent.engine.fix).toMatch(/perf_event_paranoid/);
});

test("does not pass the host's memory off as an integrated GPU's, and takes empty lists as normal", async () => {
  const igpu = await simulated('igpu').card();
  expect(igpu.status.state).toBe('ok');
  expect(sensorOf(igpu, 'memory', 'Host memory').memoryUsed.missing.message).toMatch(/host's memory/);
  expect(sensorOf(igpu, 'memory', 'Host memory').memorySize.value).toBeGreaterThan(0);
  expect(Object.keys(igpu.absent)).toEqual(['temperature', 'fan', 'errors']);
});

test('drops a sample whose counter rolled over or whose clock stood still', async () => {
  const { sim, seen, card } = await sampling('arc', { bandwidthCounterBits: 36 });
  sim.set({ energyFrozen: true });
  await expect.poll(async () => sensorOf(await card(), 'power', 'Card').power.missing?.reason).toBe('dropped');
  await expect.poll(() => seen.valuesOf('Memory read bandwidth').some(Number.isNaN)).toBe(true);
  const { maxBandwidth } = sensorOf(await card(), 'memory', 'Memory');
  expect(seen.valuesOf('Memory read bandwidth').filter((rate) => rate < 0 || rate > maxBandwidth.value)).toEqual([]);
  expect(seen.valuesOf('Card power').filter((watts) => watts <= 0)).toEqual([]);
});

test('lists processes while the list grows, and knows its own', async () => {
  const { sim, service, card } = simulated('arc', { processArrivals: 3 });

  await service.sample();
  await expect.poll(async () => (await card()).processes.value).toHaveLength(4);
  const { processes } = await card();
  expect(processes.value.filter(({ own }) => own)).toMatchObject([
    { pid: sim.read().pids[0], command: { value: expect.any(String) } },
  ]);
  expect(sim.read().violations).toEqual([]);
});
