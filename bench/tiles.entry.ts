// Six cards of two tiles, as on an Aurora node, beside one: streamed at 1 ms, recorded, and viewed.
//   --seconds N   how long each is measured (default: 15)
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Simulator } from '../server/devices/simulator/testing/simulator.ts';
import { serve, type TestServer } from '../server/testing/serve.ts';
import { watchLive } from '../server/testing/viewer.ts';
import { ALL_DEVICES, startStreaming, stopStreaming } from '../shared/api/metrics.ts';
import { getSummary, startRecording, stopRecording } from '../shared/api/recordings.ts';
import { getTimeline } from '../shared/api/timeline.ts';
import { sumOf } from '../shared/base/numbers.ts';
import { formatCount } from '../shared/base/units.ts';
import { LIVE } from '../shared/protocol/messages.ts';
import { GROUP } from './live/lab.ts';
import { checkAgainstDriver } from './support/driver-totals.ts';
import { cpuNs, distinctBytes, processTree } from './support/processes.ts';
import { report, rounded, times } from './support/report.ts';

const [PERIOD_NS, TILES_PER_CARD, CARDS] = [1e6, 2, 6];
const WARM_UP_MS = 8000;

const { values: flags } = parseArgs({ options: { seconds: { type: 'string', default: '15' } } });

interface Load {
  series: number;
  /** Shares of a core: of all our processes, with the driver in them, and of the server alone. */
  all: number;
  server: number;
  /** Of the threads that read the cards. The simulator runs in these alone, beside our own reading and totalling. */
  readers: number;
  bytes: number;
}

/** The viewer follows two counters of every card and tile. */
async function view(server: TestServer): Promise<Load> {
  const stored = (await server.api.call(getTimeline, { source: LIVE })).series.filter(({ isDerived }) => !isDerived);
  const counters = stored.filter(({ group, aggregation }) => group === GROUP && aggregation !== 'none');
  const names = counters.slice(3, 5).map(({ name }) => name);
  const series = counters.filter(({ name }) => names.includes(name)).map(({ id }) => id);
  const { socket, picture } = await watchLive(server, { series, windowNs: 10e9, pixels: 2000, topics: 'all' });
  await sleep(WARM_UP_MS);
  const tree = processTree(server.pid);
  const usedNs = (): number[] => [cpuNs(tree), cpuNs([server.pid]), cpuNs(tree, 'card-reader')];
  const [before, beganMs] = [usedNs(), performance.now()];
  await sleep(Number(flags.seconds) * 1000);
  const [all, own, readers] = usedNs().map((ns, at) => (ns - before[at]) / 1e6 / (performance.now() - beganMs));
  socket.terminate();
  assert.notEqual(series.length, 0, 'Nothing streams.');
  assert(
    picture.maxima.every(({ size }) => size > 0),
    'A track was not drawn: the server is too far behind.',
  );
  return { series: stored.length, all, server: own, readers, bytes: distinctBytes(tree) };
}

async function measure(cards: number): Promise<Load> {
  const simulator = new Simulator('max', {}, cards);
  const server = await serve([], { env: simulator.env });
  try {
    // Recording begins first and ends last, so that it must hold all that the driver has counted.
    const { id } = await server.api.call(startRecording, {});
    await server.api.call(startStreaming, { events: [GROUP], device: ALL_DEVICES, periodNs: PERIOD_NS });
    await sleep(1000);
    const load = await view(server);
    await server.api.call(stopStreaming, { device: ALL_DEVICES });
    await server.api.call(stopRecording, { id });
    const streams = simulator.read().totals.filter(({ group }) => group === GROUP);
    assert.equal(streams.length, cards * TILES_PER_CARD);
    assert.equal(
      sumOf(streams, ({ droppedReports }) => droppedReports),
      0,
      'Reports were dropped.',
    );
    checkAgainstDriver(await server.api.call(getSummary, { id }), streams);
    return load;
  } finally {
    await server.stop();
    simulator.close();
  }
}

const describe = ({ series, all, server, readers, bytes }: Load): string =>
  `${formatCount(series)} series take ${rounded(100 * all)}% of a core (the server ${rounded(100 * server)}%, the threads that call the driver ${rounded(100 * readers)}%), in ${Math.round(bytes / 1e6)} MB`;

const [small, large] = [await measure(1), await measure(CARDS)];
report({
  work: `${CARDS * TILES_PER_CARD} tiles at 1 ms, recorded and viewed`,
  result: `${describe(large)}: ${times(large.all / small.all)}`,
  baseline: `${TILES_PER_CARD} tiles: ${describe(small)}`,
  target: { text: `at most ${CARDS}×, and under half a core`, met: large.all <= CARDS * small.all && large.all < 0.5 },
  simulated: true,
});
