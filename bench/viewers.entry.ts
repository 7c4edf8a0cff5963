// The server's CPU with 50 viewers beside one, while 60 counters are recorded at 20 kHz.
// Audiences take turns, since the simulated load comes and goes. `npm run bench -- viewers SECONDS` sets a turn.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchLive } from '../server/testing/viewer.ts';
import { listStreams } from '../shared/api/metrics.ts';
import { startRecording, stopRecording } from '../shared/api/recordings.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { GROUP, PERIOD_NS, checkPicture, withLab, type Lab } from './live/lab.ts';
import { cpuNs, processTree } from './support/processes.ts';
import { report, rounded, times } from './support/report.ts';

const [VIEWERS, TRACKS, PIXELS, TURNS] = [50, 8, 2000, 6];
const SETTLING_MS = 700;
const seconds = Number(process.argv[2] ?? 2);

/** Each viewer's window. */
const audiences = {
  one: [10e9],
  'at one zoom': Array<number>(VIEWERS).fill(10e9),
  'each at its own zoom, from 1 s to 10 min': Array.from(
    { length: VIEWERS },
    (_, at) => 1e9 * 600 ** (at / (VIEWERS - 1)),
  ),
};

/** Shares of a core. The server's includes the thread that writes the recording. */
interface Load {
  server: number;
  withHosts: number;
}

async function measure({ server, series }: Lab, windowsNs: number[]): Promise<Load> {
  const ids = series.slice(0, TRACKS).map(({ id }) => id);
  const viewers = await Promise.all(
    windowsNs.map((windowNs) => watchLive(server, { series: ids, windowNs, pixels: PIXELS, topics: 'all' })),
  );
  await sleep(SETTLING_MS);
  const groups = [[server.pid], processTree(server.pid)];
  const [before, beganMs] = [groups.map((pids) => cpuNs(pids)), performance.now()];
  await sleep(seconds * 1000);
  const [own, withHosts] = groups.map((pids, at) => (cpuNs(pids) - before[at]) / 1e6 / (performance.now() - beganMs));
  for (const { socket } of viewers) socket.terminate();
  await Promise.all(viewers.map((viewer) => checkPicture(server, viewer)));
  return { server: own, withHosts };
}

await withLab(PERIOD_NS.at20kHz, async (lab) => {
  const { api } = lab.server;
  const recording = await api.call(startRecording, { events: [GROUP], periodNs: PERIOD_NS.at20kHz });
  // The first turn only lets the compiler warm up.
  await measure(lab, audiences['each at its own zoom, from 1 s to 10 min']);
  const loads = new Map(Object.keys(audiences).map((name) => [name, [] as Load[]]));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, windowsNs] of Object.entries(audiences)) loads.get(name)!.push(await measure(lab, windowsNs));
  }
  const { streams } = await api.call(listStreams, {});
  assert.equal(streams[0].droppedReports, 0, 'Reports were dropped.');
  await api.call(stopRecording, { id: recording.id });

  const mean = (name: string, of: keyof Load): number => sumOf(loads.get(name)!, (load) => load[of]) / TURNS;
  for (const name of Object.keys(audiences).slice(1)) {
    const [ratio, withHosts] = (['server', 'withHosts'] as const).map((of) => mean(name, of) / mean('one', of));
    report({
      work: `${VIEWERS} viewers of ${TRACKS} tracks, ${name}, while 60 counters are recorded at ${lab.rate}`,
      result: `${rounded(100 * mean(name, 'server'))}% of a core: ${times(ratio)}, or ${times(withHosts)} with the device hosts`,
      baseline: `one viewer: ${rounded(100 * mean('one', 'server'))}% of a core`,
      // Only viewers at one zoom share their buckets.
      target: name === 'at one zoom' ? { text: 'under 1.5× the server’s CPU', met: ratio < 1.5 } : undefined,
      simulated: true,
    });
  }
});
