// A server with default settings streams over 60 metrics at a high rate, records them, and has a viewer.
//   --seconds N        how long each case runs (default: 60)
//   --model arc|max    only that case
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Simulator } from '../server/devices/simulator/testing/simulator.ts';
import type { Model } from '../server/devices/simulator/variables.ts';
import { serve, type TestServer } from '../server/testing/serve.ts';
import { watchLive } from '../server/testing/viewer.ts';
import { ALL_DEVICES, startStreaming, stopStreaming } from '../shared/api/metrics.ts';
import { getSummary, startRecording, stopRecording } from '../shared/api/recordings.ts';
import { getTimeline } from '../shared/api/timeline.ts';
import { LIVE } from '../shared/protocol/messages.ts';
import { median, sumOf } from '../shared/base/numbers.ts';
import { formatCount } from '../shared/base/units.ts';
import { GROUP, PERIOD_NS } from './live/lab.ts';
import { checkAgainstDriver } from './support/driver-totals.ts';
import { cpuNs, distinctBytes, processTree, residentBytes } from './support/processes.ts';
import { report, rounded, times } from './support/report.ts';

const MAX_BYTES = 400e6;
const FLAT = 1.1;
const SAMPLE_MS = 250;
const PERIODS_NS = { arc: PERIOD_NS.at100kHz, max: PERIOD_NS.at20kHz };

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '60' }, model: { type: 'string' } },
});
const seconds = Number(flags.seconds);
const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

interface Usage {
  /** Over time. */
  bytes: number[];
  peakResidentBytes: number;
  cores: number;
}

/** Follows 8 of the metrics for the length of the case. */
async function view(server: TestServer): Promise<Usage> {
  const index = await server.api.call(getTimeline, { source: LIVE });
  const series = index.series.filter(({ group }) => group === GROUP).map(({ id }) => id);
  const { socket, picture } = await watchLive(server, { series: series.slice(3, 11), windowNs: 10e9, pixels: 2000 });
  const [beforeNs, startedMs] = [cpuNs(processTree(server.pid)), performance.now()];
  const [bytes, resident]: number[][] = [[], []];
  while (performance.now() - startedMs < seconds * 1000) {
    await sleep(SAMPLE_MS);
    const pids = processTree(server.pid);
    bytes.push(distinctBytes(pids));
    resident.push(residentBytes(pids));
  }
  const cores = (cpuNs(processTree(server.pid)) - beforeNs) / (performance.now() - startedMs) / 1e6;
  assert(picture.newestNs() > index.endNs + (seconds - 2) * 1e9, 'the viewer fell behind');
  socket.terminate();
  return { bytes, peakResidentBytes: Math.max(...resident), cores };
}

function reportMemory(work: string, { bytes, peakResidentBytes }: Usage): void {
  const third = Math.floor(bytes.length / 3);
  const [peak, middle, last] = [Math.max(...bytes), median(bytes.slice(third, -third)), median(bytes.slice(-third))];
  report({
    work: `The memory of all our processes, ${work}`,
    result: `at most ${megabytes(peak)}; their resident sets, which each count Node's code, add up to ${megabytes(peakResidentBytes)}`,
    baseline: `${megabytes(middle)} in the middle third, and ${times(last / middle)} that in the last`,
    target: { text: `under ${megabytes(MAX_BYTES)}, and flat`, met: peak < MAX_BYTES && last < FLAT * middle },
    simulated: true,
  });
}

async function measure(simulator: Simulator, server: TestServer, periodNs: number): Promise<void> {
  // Recording begins first and ends last, so that it must hold all that the driver has counted.
  const { id } = await server.api.call(startRecording, {});
  await server.api.call(startStreaming, { events: [GROUP], device: ALL_DEVICES, periodNs });
  const usage = await view(server);
  await server.api.call(stopStreaming, { device: ALL_DEVICES });
  await server.api.call(stopRecording, { id });

  const summary = await server.api.call(getSummary, { id });
  const streams = simulator.read().totals.filter(({ group }) => group === GROUP);
  const unwritten = sumOf(summary.gaps, ({ message, lostRows = 0 }) => (message.includes('disk') ? lostRows : 0));
  if (unwritten === 0) checkAgainstDriver(summary, streams);
  const lost = unwritten + sumOf(streams, ({ droppedReports }) => droppedReports);
  const work = `${streams.length} × ${rounded(1e6 / streams[0].periodNs)} kHz`;
  report({
    work: `Sustained for ${seconds} s, recorded and viewed: ${work} of ${GROUP}`,
    result: `${formatCount(lost)} reports lost, on ${rounded(usage.cores)} cores with the driver`,
    baseline: `the driver gave ${formatCount(sumOf(streams, ({ reports }) => reports))}`,
    target: { text: 'no report lost', met: lost === 0 },
    simulated: true,
  });
  reportMemory(work, usage);
}

for (const [model, periodNs] of Object.entries(PERIODS_NS)) {
  if (flags.model && flags.model !== model) continue;
  const simulator = new Simulator(model as Model);
  const server = await serve([], { env: simulator.env });
  try {
    await measure(simulator, server, periodNs);
  } finally {
    await server.stop();
    simulator.close();
  }
}
