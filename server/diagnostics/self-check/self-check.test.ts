import { writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listLeases } from '../../../shared/api/devices.ts';
import { followJob } from '../../../shared/api/jobs.ts';
import { startSelfCheck } from '../../../shared/api/self-check.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';

/** A loaded machine can upset these, so experiments/judges.test.ts gives them their observations. */
const TIMED = ['energy-timestamp', 'kernel-duration', 'counters-meet-kernels', 'engine-activity', 'counter-rate'];

function machine(model, conditions = {}, env = {}) {
  const simulator = testSimulator(model, { workload: 'phases', ...conditions });
  const { app, api } = testApp({ env: { ...simulator.env, ...env } });
  async function check(request = {}) {
    const report = await followJob(api, await api.call(startSelfCheck, request));
    const idsThat = (wanted: string) =>
      report.rows.filter(({ id, verdict }) => verdict === wanted && !TIMED.includes(id)).map(({ id }) => id);
    return { report, idsThat, row: (wanted: string) => report.rows.find(({ id }) => id === wanted) };
  }
  return { simulator, app, api, check };
}

test('a sound card passes every check, and is left as it was', async () => {
  const { simulator, app, api, check } = machine('max');
  const { report, idsThat, row } = await check({ device: 1 });

  expect([...idsThat('differs'), ...idsThat('not-checked')]).toEqual([]);
  expect(report).toMatchObject({ version: 1, provenance: 'simulated', device: { simulated: true, tiles: 2 } });
  expect(report.rows.every(({ provenance }) => provenance === 'simulated')).toBe(true);
  expect(new Set(report.rows.map(({ id }) => id)).size).toBe(report.rows.length);
  expect(report.versions).toMatchObject({
    loader: expect.stringMatching(/^1\.\d+/),
    driver: expect.stringContaining('simulated'),
    kernel: expect.stringContaining(os.release()),
  });
  // 80 ns × 2^13, and 4,096 work-items at SIMD32.
  expect(row('granted-period')).toMatchObject({ observed: expect.stringContaining('granted 655,360 ns') });
  expect(row('query-counts')).toMatchObject({ observed: expect.stringContaining('128 for 128 launched') });

  expect((await api.call(listLeases, {})).leases).toEqual([]);
  await app.close();
  const { calls, launches, violations, handles } = simulator.read();
  expect(Object.keys(calls).filter((call) => calls[call] && /^zes.*(Set[A-Z]|Reset)/.test(call))).toEqual([]);
  expect(new Set(launches.map(({ device }) => device))).toEqual(new Set([1]));
  expect({ violations, handles }).toEqual({ violations: [], handles: {} });
});

test('a fast clock, a failing fan, a frozen meter and a wild thermometer each show in their own row', async () => {
  const { simulator, check } = machine('arc', { energyFrozen: true });
  simulator.setDrift(5000);
  simulator.holdTemperature(45_000);
  simulator.fault('zesFanGetState', { fail: 'UNKNOWN' });
  const { report, idsThat } = await check({ areas: ['counters', 'sysman'] });
  expect(idsThat('differs')).toEqual(['report-clock', 'sensors-answer', 'energy-grows', 'temperature-unit']);
  expect(report.verdict).toBe('differs');
});

test('a fast timer and a spoilt query show, and another profiler is no difference', async () => {
  const { simulator, check } = machine('igpu', { queryReportsLost: true });
  simulator.setDrift(5000);
  simulator.fault('zetMetricStreamerOpen', { fail: 'HANDLE_OBJECT_IN_USE' });
  const { idsThat, row } = await check({ areas: ['clocks', 'queries'] });
  expect(idsThat('differs')).toEqual(expect.arrayContaining(['timer-frequency', 'query-works']));
  expect(idsThat('holds')).toContain('host-clock');
  expect(row('counters-meet-kernels')).toMatchObject({ missing: { fix: expect.stringContaining('other profiler') } });
});

test('the CPU is refused, and a library that is missing leaves the check inconclusive, with the fix', async () => {
  const { check } = machine('arc', { metricsLibrariesMissing: true });
  await expect(check({ device: 'cpu' })).rejects.toMatchObject({ kind: 'input' });
  const { report, row } = await check({ areas: ['counters'] });
  expect(report.verdict).toBe('inconclusive');
  expect(row('streamer-works')).toMatchObject({ missing: { fix: expect.stringContaining('metrics-discovery') } });
});

test('a failure that names the machine and its user is reported without them, and stops later kernels', async () => {
  const ocloc = path.join(temporaryFolder(), 'ocloc');
  const { api, check } = machine('arc', {}, { ZESCOPE_OCLOC: ocloc, USER: 'ada', HOSTNAME: 'lab-7' });
  const [{ uuid, identity }] = (await api.call(getTelemetry, {})).devices;
  const planted = [uuid, identity.serialNumber.value!, identity.boardNumber.value!, 'ada', 'lab-7', '/home/eve/secret'];
  writeFileSync(ocloc, `#!/bin/sh\necho "no licence for ${planted.join(' ')} ${os.homedir()}/k.cl"\nexit 9`, {
    mode: 0o755,
  });

  const { report, row } = await check({ areas: ['kernels', 'intrinsics'] });
  expect(row('kernel-answer')).toMatchObject({
    verdict: 'differs',
    observed: 'ocloc failed with exit code 9. no licence for [uuid] [serial] [serial] [name] [name] [path] [path]',
  });
  expect(row('id-ranges')).toMatchObject({ missing: { message: 'It depends on kernel-answer, which differs.' } });
  for (const secret of planted) expect(JSON.stringify(report)).not.toContain(secret);
});
