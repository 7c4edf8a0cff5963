import { expect, test } from 'vitest';
import { clearStalls, getCatalogue, getStalls } from '../../../../shared/api/metrics.ts';
import { describeLoaders } from '../../../devices/simulator/testing/test-simulator.ts';
import { rig } from '../../../counters/testing/rig.ts';
import { levelZeroCards } from './cards.ts';

const BYTES = 'GPU_MEMORY_BYTE_READ';
const distance = (a: bigint, b: bigint) => Math.abs(Number(a - b));
const isAscending = (times: bigint[]) => times.every((ns, row) => row === 0 || ns > times[row - 1]);

describeLoaders(({ env, newer }) => {
  test('gives a row for every report but the first, at the granted period, with the driver’s totals', async () => {
    const machine = rig('arc', { env });
    const stream = await machine.stream(['ComputeBasic']);
    await stream.rows.grows(100);
    const { totals } = await machine.finish();

    // 1 ms, rounded down to 2^14 ticks of 52 ns.
    expect(stream.info).toMatchObject({ requestedPeriodNs: 1_000_000, grantedPeriodNs: 851_968 });
    expect(stream.rows.declared()).toMatchObject({ tile: null, periodNs: 851_968, provenance: 'simulated' });
    expect(stream.rows.count()).toBe(totals[0].reports - 1);
    for (const [name, sum] of Object.entries(totals[0].sums)) expect(stream.rows.sum(name), name).toBe(sum);
    expect(machine.gaps).toEqual([]);
  });

  test('across a wrap and an overflow, totals are the driver’s less the gap', async () => {
    const machine = rig('arc', { env });
    machine.sim.wrapClockAtNextStart({ afterMs: 40 });
    const stream = await machine.stream(['ComputeBasic']);
    await stream.rows.grows(10);
    machine.sim.overflow({ reports: 70 });
    await expect.poll(() => machine.gaps.length).toBe(1);
    await stream.rows.grows(10);
    const [{ droppedReports, gaps }] = stream.streams();
    const [driver] = (await machine.finish()).totals;

    expect(driver).toMatchObject({ wraps: 1, overflows: 1, droppedReports: 70 });
    for (const [name, sum] of Object.entries(driver.sums)) {
      expect(stream.rows.sum(name), name).toBe(sum - driver.inGaps[name]);
    }
    // The row that spans the overflow is left out too.
    expect([droppedReports, gaps]).toEqual([71, 1]);
    const [gap] = machine.gaps;
    expect(gap.reason).toBe('dropped');
    expect(Number(gap.endNs - gap.startNs) / Number(driver.inGaps.GpuTime)).toBeCloseTo(1, 3);
    expect(isAscending(stream.rows.ends())).toBe(true);
    expect(distance(stream.rows.ends().at(-1)!, driver.lastNs)).toBeLessThan(400_000);
  });

  test('rows that come before a busy server has read the answer to its open are kept', async () => {
    const machine = rig('arc', { env });
    await machine.devices();
    const starting = machine.stream([BYTES]);
    await new Promise(setImmediate);
    // Reading the simulator blocks this process, so the answer and several deliveries wait in the pipe together.
    const deadline = Date.now() + 60_000;
    while (!(machine.sim.read().totals[0]?.reports > 100) && Date.now() < deadline);
    const { rows } = await starting;
    const { totals } = await machine.finish();
    expect(rows.count()).toBe(totals[0].reports - 1);
  });

  test('a report that is lost with no warning is counted, and its counts are kept', async () => {
    const machine = rig('arc', { env });
    const stream = await machine.stream([BYTES]);
    await stream.rows.grows();
    machine.sim.overflow({ reports: 1, silent: true });
    await expect.poll(() => stream.streams()[0].droppedReports).toBe(1);
    expect((await machine.finish()).totals[0].sums[BYTES]).toBe(stream.rows.sum(BYTES));
    expect(machine.gaps).toEqual([]);
  });

  test('rows keep to the host’s clock though the GPU’s drifts, and timestamps past 2^53 stay whole', async () => {
    const machine = rig('arc', { env, conditions: { xe2: true } });
    machine.sim.setDrift(1000);
    machine.sim.wrapClock({ inMs: 3_600_000, bits: 56 });
    const stream = await machine.stream(['ComputeBasic']);
    await stream.rows.grows(700);
    const [driver] = (await machine.finish()).totals;

    expect(stream.info.alignment).toBe(newer ? 'exact' : 'approximate');
    // Uncorrected, it would be 600 µs out.
    expect(distance(stream.rows.ends().at(-1)!, driver.lastNs)).toBeLessThan(20_000);
    const stamps = stream.rows.values('QueryBeginTime') as bigint[];
    expect(stamps[0]).toBeGreaterThan(2n ** 53n);
    expect(stamps.slice(1).map((ns, row) => ns - stamps[row])).toEqual(stream.rows.values('GpuTime').slice(1));
  });

  test('every tile of every card has its own streamer, so one’s overflow costs the others nothing', async () => {
    const machine = rig('max', { env: { ...env, ZE_FLAT_DEVICE_HIERARCHY: 'COMPOSITE' } });
    const stream = await machine.stream([BYTES], { device: 'all' });
    const places = stream.streams();
    await Promise.all(stream.all.map((rows) => rows.grows()));
    machine.sim.overflow({ device: 0, tile: 1, reports: 20 });
    await expect.poll(() => machine.gaps).toMatchObject([{ device: places[0].device, tile: 1, lostRows: 21 }]);
    const card = machine.table({ ...places[2], tile: null });
    await card.grows(20);
    const { totals } = await machine.finish();

    expect(totals.map(({ device, tile }) => `${device}.${tile}`)).toEqual(['0.0', '0.1', '1.0', '1.1']);
    expect(stream.all.map((rows) => rows.sum(BYTES))).toEqual(totals.map((t) => t.sums[BYTES] - t.inGaps[BYTES]));
    // The card's rows cover only the time that both tiles do, so rates are compared.
    const rate = (rows) => Number(rows.sum(BYTES)) / Number(rows.sum('GpuTime'));
    expect(rate(card) / (rate(stream.all[2]) + rate(stream.all[3]))).toBeCloseTo(1, 1);
    expect(Math.max(...(card.values('XVE_ACTIVE') as number[]))).toBeLessThanOrEqual(100);
  });

  test('asks for a smaller buffer until the driver agrees, and reads more than one buffer at a time', async () => {
    const machine = rig('arc', { env, conditions: { maxNotifyReports: 8192, fixedBufferSize: true } });
    machine.sim.fault('zetMetricStreamerReadData', { delayMs: 30, after: 1, times: 1 });
    const stream = await machine.stream([BYTES], { periodNs: 10_000 });
    await stream.rows.grows(5000);
    const { calls, totals } = await machine.finish();
    expect(calls.zetMetricStreamerOpen).toBe(2);
    expect(stream.info.grantedPeriodNs).toBe(6656);
    expect(stream.rows.sum(BYTES)).toBe(totals[0].sums[BYTES] - totals[0].inGaps[BYTES]);
  });

  test('gives up when even the smallest buffer is refused', async () => {
    const machine = rig('arc', { env, conditions: { maxNotifyReports: 127 } });
    await expect(machine.stream([BYTES])).rejects.toThrow('zetMetricStreamerOpen failed: ZE_RESULT_ERROR_UNKNOWN');
    // 32,768 reports, quartered down to 128.
    expect((await machine.finish()).calls.zetMetricStreamerOpen).toBe(5);
  });

  test('never calculates an empty read, and does without the calculation for several sets', async () => {
    const machine = rig('arc', { env });
    machine.sim.fault('zetMetricGroupCalculateMultipleMetricValuesExp', { fail: 'UNSUPPORTED_FEATURE' });
    const stream = await machine.stream([BYTES], { periodNs: 100_000_000 });
    await stream.flush();
    await stream.rows.grows();
    const { totals } = await machine.finish();
    expect(stream.rows.sum(BYTES)).toBe(totals[0].sums[BYTES]);
    expect(machine.gaps).toEqual([]);
  });

  test('a streamer that does not open is an error that names the call, and holds nothing', async () => {
    const machine = rig('max', { env });
    for (const [fail, cause] of [
      ['NOT_READY', 'zetMetricStreamerOpen failed: ZE_RESULT_NOT_READY'],
      ['HANDLE_OBJECT_IN_USE', 'Another program is using the counters'],
      ['NOT_AVAILABLE', 'Another program is using the counters'],
    ] as const) {
      machine.sim.fault('zetMetricStreamerOpen', { fail, after: 1 });
      await expect(machine.stream([BYTES])).rejects.toThrow(cause);
      expect(machine.sim.read().handles.streamer).toBeUndefined();
    }
    await machine.finish();
  });

  test('the addon itself refuses two groups of one domain, which the driver would accept', async () => {
    const machine = rig('arc', { env });
    const { info, rows } = await machine.stream(['ComputeBasic']);
    const catalogue = await machine.api.call(getCatalogue, { device: 0 });
    const { metrics } = catalogue.groups.find(({ name, sampling }) => name === 'MemoryProfile' && sampling === 'time')!;
    const second = { device: info.device, tile: 0, group: 'MemoryProfile', periodNs: 1e6 };
    await expect(
      machine.app.get(levelZeroCards).host.call('open', { ...second, rules: metrics.map(() => 'average') }),
    ).rejects.toThrow('shares its domain with ComputeBasic');
    await rows.grows();
    await machine.finish();
  });

  test('stall samples are merged by byte address, beside a counter group that goes on when they stop', async () => {
    const machine = rig('max', { env });
    const basic = await machine.stream(['ComputeBasic']);
    const stalls = await machine.stream(['EuStallSampling']);
    await stalls.rows.grows(3);
    await stalls.release();
    await basic.rows.grows();

    const driver = machine.sim.read().totals.filter(({ group }) => group === 'EuStallSampling');
    const table = await machine.api.call(getStalls, { device: 0 });
    expect(stalls.info.grantedPeriodNs).toBe(driver[0].periodNs);
    expect(table.totals).toEqual(table.reasons.map((name) => Number(driver[0].sums[name] + driver[1].sums[name])));
    expect(stalls.rows.sum('SbidStall')).toBe(driver[0].sums.SbidStall);
    // The simulated loop has 48 instructions of 16 bytes from 0x8a40, and waits at the tenth of every sixteen.
    expect(table).toMatchObject({ addresses: 48, dropped: false });
    expect(
      table.rows
        .slice(0, 3)
        .map(({ address }) => address)
        .sort(),
    ).toEqual(['0x8ad0', '0x8bd0', '0x8cd0']);

    await machine.api.call(clearStalls, { device: 0 });
    machine.sim.set({ stallDataDropped: true });
    await (await machine.stream(['EuStallSampling:tile=1'])).rows.grows(2);
    expect(await machine.api.call(getStalls, { device: 0, tile: 1 })).toMatchObject({ dropped: true });
    expect(await machine.api.call(getStalls, { device: 0, tile: 0 })).toMatchObject({ rows: [] });
    await machine.finish();
  });

  test('without permission, stall sampling is not offered and nothing streams', async () => {
    const machine = rig('max', { env, conditions: { metricsDenied: true } });
    await expect(machine.api.call(getStalls, { device: 0 })).rejects.toThrow('does not offer EU stall sampling');
    await expect(machine.stream([BYTES])).rejects.toThrow('ZE_RESULT_ERROR_UNKNOWN');
  });
});
