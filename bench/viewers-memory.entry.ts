// The server's memory while 100 viewers follow a simulated GPU, each at its own zoom.
// `npm run bench -- viewers-memory SECONDS` changes how long.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchLive } from '../server/testing/viewer.ts';
import { formatBytes } from '../shared/base/units.ts';
import { PERIOD_NS, withLab, type Lab } from './live/lab.ts';
import { residentBytes } from './support/processes.ts';
import { percentile, report, times } from './support/report.ts';

const [VIEWERS, TRACKS, SAMPLES] = [100, 8, 40];
/** Small enough to be full early in the run, so that any growth after that is a leak. */
const RING_MIB = 8;
const seconds = Number(process.argv[2] ?? 48);

async function sampleMemory({ server, series }: Lab): Promise<number[]> {
  const ids = series.slice(0, TRACKS).map(({ id }) => id);
  const viewers = await Promise.all(
    Array.from({ length: VIEWERS }, (_, at) =>
      watchLive(server, { series: ids, windowNs: 1e9 * 1.05 ** at, pixels: 2000, topics: 'all' }),
    ),
  );
  const memory: number[] = [];
  while (memory.length < SAMPLES) {
    await sleep((seconds * 1000) / SAMPLES);
    memory.push(residentBytes([server.pid]));
    // Or this process would keep every bucket of a long run.
    for (const { picture } of viewers) for (const maxima of picture.maxima) maxima.clear();
  }
  for (const { socket, picture } of viewers) {
    assert(socket.readyState === socket.OPEN && picture.updates > 2 * seconds, 'A viewer was starved.');
  }
  return memory;
}

const memory = await withLab(PERIOD_NS.at20kHz, sampleMemory, ['--live-memory', String(RING_MIB)]);
const [second, last] = [1, 3].map((quarter) =>
  percentile(memory.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4), 0.5),
);
report({
  work: `The server’s memory with ${VIEWERS} viewers of ${TRACKS} tracks for ${seconds} s, and a ring of ${RING_MIB} MiB`,
  result: `${formatBytes(last)} in the last quarter: ${times(last / second)}`,
  baseline: `${formatBytes(second)} in the second quarter`,
  target: { text: 'flat: under 1.1×', met: last / second < 1.1 },
  simulated: true,
});
