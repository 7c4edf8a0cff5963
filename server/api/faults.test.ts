// What a team's server must live through, tried on the built server while someone watches.
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listDevices } from '../../shared/api/devices.ts';
import { setFrequency } from '../../shared/api/frequency.ts';
import { followJob, getJob } from '../../shared/api/jobs.ts';
import { runKernel } from '../../shared/api/kernels.ts';
import { listStreams } from '../../shared/api/metrics.ts';
import { getRecordedRun } from '../../shared/api/recordings.ts';
import { addUser } from '../../shared/api/team.ts';
import { getTimeline } from '../../shared/api/timeline.ts';
import { errorBody } from '../../shared/base/errors.ts';
import { seriesId } from '../../shared/model/series.ts';
import { launchOf, run } from '../kernels/testing/launches.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { stateDatabase } from '../app/database.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';
import { serve } from '../testing/serve.ts';
import { watchLive } from '../testing/viewer.ts';

const quick = launchOf('kernel void fill(global int* out) { out[0] = 7; }', { args: { out: '1' } });
const endless = launchOf('kernel void spin(volatile global int* flag) { while (!flag[0]); }', { args: { flag: '1' } });

async function startLab(simulator = testSimulator('arc'), dataDir?: string) {
  const env = { ...simulator.env, TMPDIR: temporaryFolder() };
  const server = await serve(['--simulate', 'arc', '--allow-frequency-control'], { env, dataDir });
  onTestFinished(() => server.stop());
  await expect.poll(async () => (await server.api.call(listStreams, {})).streams[0]?.state).toBe('running');
  const [stream] = (await server.api.call(listStreams, {})).streams;
  const viewer = await watchLive(server, { series: [seriesId(stream, 'GpuTime')] });
  const presentNs = async () => (await server.api.call(getTimeline, { source: 'live' })).endNs;
  const keepsComing = async () =>
    void (await expect.poll(() => viewer.picture.newestNs()).toBeGreaterThan(await presentNs()));
  await keepsComing();
  return { simulator, server, viewer, keepsComing };
}

function descendants(pid): number[] {
  const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
      read(`/proc/${pid}/task/${thread}/children`).split(' '),
    );
    return children
      .filter(Boolean)
      .map(Number)
      .flatMap((child) => [child, ...descendants(child)]);
  } catch {
    return [];
  }
}

/** Empty for a process that has gone, and for a zombie. */
function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

const programOf = (server, name) => descendants(server.pid).findLast((pid) => commandOf(pid).includes(`${name}.js`));

async function startEndless({ api, pid }) {
  const job = await api.call(runKernel, { device: 'cpu', timeoutSeconds: 600, launch: endless });
  await expect.poll(async () => (await api.call(getJob, job)).progress.message).toMatch(/^Launching/);
  return { job, processes: descendants(pid) };
}

test.each([
  ['is killed', ({ server }) => process.kill(programOf(server, 'counters-host'), 'SIGKILL'), 'restart'],
  [
    'hangs in the driver',
    ({ simulator }) => simulator.fault('zetMetricStreamerReadData', { does: 'hang', times: 1 }),
    'restart',
  ],
  ['loses its device', ({ simulator }) => simulator.loseDevice(), 'device-lost'],
])('when the device host %s, the viewer is told why and the counters come back', async (_, strike, reason) => {
  const lab = await startLab();
  strike(lab);
  await expect
    .poll(() =>
      lab.viewer.picture.gaps
        .filter(({ group, kind }) => kind !== 'telemetry' && group !== 'Frequency')
        .map((gap) => gap.reason),
    )
    .toContain(reason);
  await lab.keepsComing();
});

test('a killed runner, a viewer that stops reading and a malformed frame cost the others nothing', async () => {
  const { server, viewer, keepsComing, simulator } = await startLab();
  const [stalled, broken] = await Promise.all([watchLive(server), watchLive(server)]);
  stalled.socket.pause();
  onTestFinished(() => stalled.socket.terminate());
  broken.wire.write(Buffer.from([0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0, 0, 0]));
  await once(broken.socket, 'close');

  const { job } = await startEndless(server);
  process.kill(programOf(server, 'kernel-runner'), 'SIGKILL');
  await expect(followJob(server.api, job)).rejects.toThrow(/SIGKILL/);
  expect((await run(server.api, quick)).buffers.out.sum).toBe(7);
  await keepsComing();
  expect(viewer.picture.gaps).toEqual([]);
  expect(simulator.read().totals).toMatchObject([{ open: true, droppedReports: 0 }]);
});

test('a server killed mid-job leaves no process, and the next one has the run that it had finished', async () => {
  const dataDir = temporaryFolder();
  const first = await startLab(undefined, dataDir);
  const { recording } = await run(first.server.api, quick);
  const { job, processes } = await startEndless(first.server);
  await first.server.stop('SIGKILL');
  await expect.poll(() => processes.map(commandOf).filter(Boolean)).toEqual([]);

  const { server } = await startLab(first.simulator, dataDir);
  expect((await server.api.call(getRecordedRun, { id: recording })).result.buffers.out.sum).toBe(7);
  await expect(server.api.call(getJob, job)).rejects.toThrow('before the server restarted');
});

test('a full disk refuses a change to the users by name, and they work again once there is room', async () => {
  const { app, api } = testApp();
  const db = app.get(stateDatabase);
  db.pragma('max_page_count = 1');
  async function fill() {
    for (let user = 0; user < 1000; user++)
      await api.call(addUser, { name: `${user}`.padEnd(100, 'x'), role: 'viewer' });
  }
  expect(errorBody(await fill().catch((error) => error))).toEqual({
    kind: 'environment',
    message: 'The disk is full.',
  });
  db.pragma('max_page_count = 1000');
  expect((await api.call(addUser, { name: 'late', role: 'viewer' })).name).toBe('late');
});

test('SIGTERM closes the streamers, restores the frequency and leaves no child', async () => {
  const { server, simulator } = await startLab();
  const original = simulator.read().frequencyRanges;
  const [{ uuid }] = (await server.api.call(listDevices, {})).devices;
  await server.api.call(setFrequency, { device: uuid, minMHz: 900, maxMHz: 900 });
  expect(simulator.read().frequencyRanges).not.toEqual(original);
  const { processes } = await startEndless(server);

  await server.stop('SIGTERM');
  expect(simulator.read()).toMatchObject({ frequencyRanges: original, pids: [], violations: [] });
  await expect.poll(() => processes.map(commandOf).filter(Boolean)).toEqual([]);
});
