import { expect, onTestFinished, test, vi } from 'vitest';
import { telemetryTopic } from '../../shared/api/telemetry.ts';
import { headline } from '../../shared/telemetry/summary.ts';
import { nowNs } from '../system/clock.ts';
import { feed } from '../live/feed.ts';
import { topics } from '../app/topics.ts';
import { startTelemetry } from './start.ts';
import { Telemetry } from './telemetry.ts';
import { recordFeed, sampling, sensorOf, simulated } from './testing/watch.ts';

const ACTUAL = 'GPU actual frequency';

function followStates(service) {
  const states = [];
  service.on('status', ({ uuid, status }) => states.push({ uuid, state: status.state }));
  return (device) => states.filter(({ uuid }) => uuid === device).map(({ state }) => state);
}

test('marks a 300 ms throttle episode on its tile, and only that measurement is disturbed', async () => {
  const { sim, app, service, seen } = await sampling('max');
  const [first, second] = (await service.read()).map(({ uuid }) => uuid);
  const place = { device: second, tile: 1 };
  expect(app.get(feed).table(`${second}/1/Frequency`).periodNs).toBeLessThanOrEqual(250e6);
  const quietNs = [nowNs(), nowNs()];
  await seen.more(2, ACTUAL, place);

  // A starved machine can keep the polling thread waiting for the whole of an episode.
  let episode;
  while (seen.spans().length === 0) {
    episode = sim.throttle({ device: 1, tile: 1, reasons: ['thermal'], durationMs: 300, mhz: 700 });
    await service.interference(second, episode.startNs, episode.endNs);
  }
  const [span, ...others] = seen.spans();
  expect(others).toEqual([]);
  expect(span).toMatchObject({ ...place, kind: 'throttle', name: 'thermal limit', provenance: 'simulated' });
  expect(span.details).toEqual({ lowestMHz: 700, requestedMHz: 1600 });
  expect(span.startNs < episode.endNs && span.endNs > episode.startNs).toBe(true);

  const during = (device) => service.interference(device, episode.startNs, episode.endNs);
  expect(await during(second)).toEqual({ throttled: { value: ['thermal limit'] }, sharedWith: { value: [] } });
  expect((await during(first)).throttled).toEqual({ value: [] });
  expect((await service.interference(second, ...quietNs)).throttled).toEqual({ value: [] });
  expect((await service.interference(second, 0n, quietNs[0])).throttled.missing.reason).toBe('not-sampled');
  expect((await service.interference('cpu', ...quietNs)).throttled.missing.reason).toBe('unsupported');
});

test('grows one span while an episode lasts, and shows requested beside actual', async () => {
  const { sim, seen, card } = await sampling('arc');
  sim.throttle({ reasons: ['power', 'software'], durationMs: 600_000, mhz: 900 });
  await expect.poll(() => seen.spans()).toHaveLength(1);
  const [early] = seen.spans();
  await expect.poll(() => seen.spans()[0].endNs).toBeGreaterThan(early.endNs);
  expect(seen.spans()).toMatchObject([{ id: early.id, startNs: early.startNs, name: 'power limit' }]);
  expect(sensorOf(await card(), 'frequency', 'GPU')).toMatchObject({
    actualFrequency: { value: 900 },
    requestedFrequency: { value: 2400 },
  });
});

test('a sensor that hangs stops no other, shows no stale value, and in the end costs a restart', async () => {
  const { sim, app } = simulated('arc');
  const timeouts = { stuckMs: 2000, firstRetryMs: 2000 };
  const service = new Telemetry(app, timeouts);
  onTestFinished(() => service.close());
  const seen = recordFeed(app);
  await service.sample();
  const temperature = async () => headline((await service.read())[0], null, 'temperature').reading;
  sim.fault('zesTemperatureGetState', { does: 'hang' });
  await seen.more(3, ACTUAL);
  await expect.poll(async () => (await temperature()).missing?.message).toMatch(/has not answered/);
  await expect
    .poll(() => seen.gaps[0])
    .toMatchObject({ reason: 'restart', message: expect.stringContaining('did not answer') });
  sim.fault('zesTemperatureGetState', null);
  await seen.more(1, 'GPU temperature');
});

test('a crash in the driver leaves a labelled gap between the rows, and the device comes back', async () => {
  const { sim, service, seen, card } = await sampling('arc');
  const { uuid } = await card();
  const states = followStates(service);
  sim.fault('zesFrequencyGetState', { does: 'crash', times: 1 });
  await expect.poll(() => states(uuid)).toEqual(['restarting', 'ok']);
  await seen.more(1, ACTUAL);
  const [gap] = seen.gaps;
  expect(gap).toMatchObject({
    device: uuid,
    kind: 'telemetry',
    reason: 'restart',
    message: expect.stringContaining('SIGSEGV'),
  });
  const times = seen.rowsOf(ACTUAL).map(({ endNs }) => endNs);
  expect(times.filter((time) => time > gap.startNs && time < gap.endNs)).toEqual([]);
  expect(times[0] <= gap.startNs && times.at(-1) > gap.endNs).toBe(true);
});

test('a lost card has reasons and a gap, is logged once, and is found again by a fresh host', async () => {
  const { sim, app, service, seen, card } = await sampling('max');
  const [first, second] = (await service.read()).map(({ uuid }) => uuid);
  const states = followStates(service);
  const warn = vi.spyOn(app.log, 'warn');
  sim.loseDevice({ device: 1, stay: true });
  await expect.poll(() => states(second)).toEqual(['lost']);
  expect(headline(await card(1), 0, 'temperature').reading.missing).toMatchObject({ reason: 'failed' });
  await seen.more(2, ACTUAL, { device: first, tile: 0 });

  sim.repair();
  await expect.poll(() => states(second)).toEqual(['lost', 'ok']);
  expect(states(first)).not.toContain('lost');
  expect(new Set(seen.gaps.filter(({ device }) => device === second).map(({ reason }) => reason))).toEqual(
    new Set(['device-lost']),
  );
  expect(warn.mock.calls.filter(([, message]) => message.includes('is lost'))).toHaveLength(1);
});

test('a wedged card is lost, though every call succeeds', async () => {
  const { sim, card } = simulated('arc');
  sim.wedge();
  const { status, processes } = await card();
  expect(status).toEqual({
    state: 'lost',
    message: expect.stringContaining('wedged'),
    fix: expect.stringContaining('unbind'),
  });
  expect(processes.missing.reason).toBe('failed');
  expect(sim.read().violations).toEqual([]);
});

test('logs a failing sensor once, and asks it less often than the others', async () => {
  const { sim, app, service } = simulated('arc');
  sim.fault('zesPowerGetEnergyCounter', { fail: 'UNKNOWN' });
  const warn = vi.spyOn(app.log, 'warn');
  const seen = recordFeed(app);
  await service.sample();
  await expect
    .poll(() => (({ calls }) => calls.zesFrequencyGetState - calls.zesPowerGetEnergyCounter)(sim.read()), {
      interval: 300,
    })
    .toBeGreaterThan(3);
  expect(warn.mock.calls.map(([, message]) => message)).toEqual([expect.stringContaining('zesPowerGetEnergyCounter')]);
  expect(seen.valuesOf('Card power')).toEqual([]);
});

test('on demand, nothing has the GPU open until someone watches, and the pause is a gap', async () => {
  const { sim, app } = simulated('arc', {}, { sampleOnDemand: true });
  const seen = recordFeed(app, { watching: false });
  const state = () => ({
    state: app.get(topics).read(telemetryTopic)?.[0]?.status.state,
    open: sim.read().pids.length,
  });
  await startTelemetry(app);
  await expect.poll(() => seen.rowsOf(ACTUAL)).not.toEqual([]);
  await expect.poll(state).toEqual({ state: 'paused', open: 0 });

  const leave = app.get(feed).watch();
  await expect.poll(state).toEqual({ state: 'ok', open: 1 });
  expect(seen.gaps).toMatchObject([{ reason: 'not-sampled' }]);
  leave();
  await expect.poll(state).toEqual({ state: 'paused', open: 0 });
});
