// The server's longest stall during a heavy use of each route, while it streams 60 counters to 5 viewers.
//   --recordings N   in the library (default: 2000)
//   --spans N        in the large trace (default: 1000000)
//   --only PATTERN   only the requests whose names match; one may need those before it
import { linkSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { routes } from '../server/api/routes.ts';
import { createRecording } from '../server/recordings/file/create.ts';
import { makeScratchFolder, removeScratchFolder } from '../server/system/scratch-folder.ts';
import type { TestServer } from '../server/testing/serve.ts';
import { watchLive } from '../server/testing/viewer.ts';
import { listStreams } from '../shared/api/metrics.ts';
import { saveLiveRange } from '../shared/api/recordings.ts';
import { getTimeline } from '../shared/api/timeline.ts';
import { formatCount } from '../shared/base/units.ts';
import { LIVE } from '../shared/protocol/messages.ts';
import { PERIOD_NS, checkPicture, withLab, type Lab } from './live/lab.ts';
import { withLargeBodies } from './stalls/bodies.ts';
import type { Requests } from './stalls/client.ts';
import { onKernels } from './stalls/kernels.ts';
import { onLibrary, withUploads } from './stalls/library.ts';
import { onSettings, onStream } from './stalls/settings.ts';
import { onLive, onLiveTrace, onTrace } from './stalls/timelines.ts';
import { report, rounded } from './support/report.ts';

const [VIEWERS, TRACKS, LANES, TARGET_MS] = [5, 8, 16, 100];

const { values: flags } = parseArgs({
  options: {
    recordings: { type: 'string', default: '2000' },
    spans: { type: 'string', default: '1000000' },
    only: { type: 'string', default: '' },
  },
});
const held = { recordings: Number(flags.recordings), trace: { id: 'trace', spans: Number(flags.spans) } };

interface Stall {
  wallMs: number;
  cpuMs: number;
  /** Those that have been called so far. */
  routes: string[];
}

const describe = ({ wallMs, cpuMs }: Stall): string =>
  `${rounded(wallMs)} ms; ${rounded(cpuMs)} ms of the thread’s CPU time`;

async function longestSinceAsked(server: TestServer): Promise<Stall> {
  const printed = (): RegExpExecArray[] => [...server.log().matchAll(/longest turn (.*)\n/g)];
  const { length } = printed();
  process.kill(server.pid, 'SIGUSR2');
  while (printed().length === length) await sleep(10);
  return JSON.parse(printed()[length][1]) as Stall;
}

async function stallDuring(server: TestServer, work: () => Promise<unknown>): Promise<Stall> {
  await longestSinceAsked(server);
  await work();
  return longestSinceAsked(server);
}

/** Every lane is busy throughout, so that each pixel of each has a span to draw. */
function writeTrace(file: string): Promise<void> {
  return createRecording(file, { name: 'Trace', kind: 'live', owner: 'owner' }, (contents) => {
    contents.segment({ clockNs: 0n, wallNs: null });
    for (let at = 0; at < held.trace.spans; at++) {
      const startNs = BigInt(at * 2000);
      const place = { device: 'gpu', tile: null, lane: `Queue ${at % LANES}`, provenance: 'modelled' } as const;
      contents.span({ ...place, kind: 'kernel', name: `kernel${at % 41}`, startNs, endNs: startNs + 20_000n });
    }
    return {};
  });
}

/** With links to one recording, which take no room. */
async function fillLibrary({ api }: TestServer, folder: string): Promise<void> {
  const { startNs, endNs } = await api.call(getTimeline, { source: LIVE });
  const { id } = await api.call(saveLiveRange, { startNs, endNs });
  for (let copy = 1; copy < held.recordings; copy++)
    linkSync(path.join(folder, `${id}.zescope`), path.join(folder, `copy-${copy}.zescope`));
}

async function measureEach({ server, rate }: Lab, requests: Requests, idle: Stall): Promise<void> {
  for (const [name, request] of Object.entries(requests).filter(([name]) => name.match(flags.only))) {
    const stall = await stallDuring(server, request);
    report({
      work: `The longest stall under ${VIEWERS} viewers at ${rate}: ${name}`,
      result: describe(stall),
      baseline: `with no request, ${describe(idle)}`,
      target: { text: `under ${TARGET_MS} ms`, met: stall.wallMs < TARGET_MS },
      simulated: true,
    });
  }
}

async function reportRoutes(server: TestServer): Promise<void> {
  const called = new Set((await longestSinceAsked(server)).routes);
  const left = routes.map(({ endpoint }) => `${endpoint.method} ${endpoint.path}`).filter((one) => !called.has(one));
  const result = left.length > 0 ? `all but ${left.join(', ')}` : `all ${routes.length}`;
  report({ work: 'Routes called', result, target: { text: 'all', met: left.length === 0 } });
}

async function measure(lab: Lab, library: string): Promise<void> {
  const { server, series } = lab;
  await sleep(300);
  await fillLibrary(server, library);
  const folder = makeScratchFolder('bench');
  // The live ones come late, when the ring has filled.
  const requests = {
    ...onLibrary(server, held.recordings),
    ...withLargeBodies(server),
    ...(await onTrace(server, held.trace.id, held.trace.spans)),
    ...withUploads(server, folder),
    ...onKernels(server),
    ...onLive(server),
    ...onLiveTrace(server, folder),
    ...onSettings(server),
  };
  const following = { series: series.slice(0, TRACKS).map(({ id }) => id), pixels: 2000, topics: 'all' } as const;
  const viewers = await Promise.all(Array.from({ length: VIEWERS }, () => watchLive(server, following)));
  const idle = await stallDuring(server, () => sleep(3000));
  await measureEach(lab, requests, idle);
  const [{ droppedReports }] = (await server.api.call(listStreams, {})).streams;
  const target = { text: 'none', met: droppedReports === 0 };
  report({ work: 'Reports lost meanwhile', result: formatCount(droppedReports), target, simulated: true });
  viewers[0].socket.terminate();
  await checkPicture(server, viewers[0]);
  await measureEach(lab, onStream(server), idle);
  for (const { socket } of viewers) socket.terminate();
  if (!flags.only) await reportRoutes(server);
}

const dataDir = makeScratchFolder('bench');
try {
  const library = path.join(dataDir, 'recordings');
  mkdirSync(library);
  await writeTrace(path.join(library, `${held.trace.id}.zescope`));
  const env = { NODE_OPTIONS: `--import ${JSON.stringify(path.resolve('bench/stalls/loop-probe.js'))}` };
  await withLab(PERIOD_NS.at20kHz, (lab) => measure(lab, library), ['--allow-frequency-control'], { env, dataDir });
} finally {
  await removeScratchFolder(dataDir);
}
