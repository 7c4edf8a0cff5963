// What a server that nobody watches spends on default telemetry and its history, beside one that does not sample.
//   --seconds N        how long it is measured (default: 30)
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { serve, type TestServer } from '../server/testing/serve.ts';
import { ALL_DEVICES, stopStreaming } from '../shared/api/metrics.ts';
import { getStatistics, getTimeline } from '../shared/api/timeline.ts';
import { LIVE } from '../shared/protocol/messages.ts';
import { cpuNs, processTree } from './support/processes.ts';
import { report, rounded } from './support/report.ts';

const START_MS = 10_000;
/** The counters' last rows are stored half a minute after they stop, and V8 then tidies its heap. */
const SETTLE_MS = 45_000;
/** Frequency is sampled more often than this. */
const MIN_SAMPLES_PER_SECOND = 4;

const { values: flags } = parseArgs({ options: { seconds: { type: 'string', default: '30' } } });
const seconds = Number(flags.seconds);

async function checkSampling({ api }: TestServer): Promise<void> {
  const { series, endNs } = await api.call(getTimeline, { source: LIVE });
  const ids = series.filter(({ group }) => group === 'Frequency').map(({ id }) => id);
  const range = { startNs: endNs - seconds * 1e9, endNs };
  const { statistics } = await api.call(getStatistics, { source: LIVE, series: ids.slice(0, 1), ...range });
  assert(statistics[0].count >= MIN_SAMPLES_PER_SECOND * seconds, 'telemetry was not sampled');
}

/** As a percentage of a core. */
async function idleShare(model: string, sampling: boolean): Promise<number> {
  const server = await serve(['--simulate', model, ...(sampling ? [] : ['--sample-on-demand'])]);
  try {
    await sleep(START_MS);
    // Only a simulated device streams counters unasked.
    await server.api.call(stopStreaming, { device: ALL_DEVICES, everyone: true });
    await sleep(SETTLE_MS);
    const beforeNs = cpuNs(processTree(server.pid));
    await sleep(seconds * 1000);
    const usedNs = cpuNs(processTree(server.pid)) - beforeNs;
    if (sampling) await checkSampling(server);
    return (100 * usedNs) / (seconds * 1e9);
  } finally {
    await server.stop();
  }
}

const cases = { arc: 'one tile', max: 'two cards of two tiles' };
const shares = await Promise.all(
  Object.keys(cases).map((model) => Promise.all([idleShare(model, true), idleShare(model, false)])),
);
Object.values(cases).forEach((devices, at) => {
  const [sampling, resting] = shares[at];
  report({
    work: `An idle server with default telemetry of ${devices}, all its processes`,
    result: `${rounded(sampling)}% of a core`,
    baseline: `${rounded(resting)}% with --sample-on-demand, which samples nothing`,
    target: { text: 'under 1% of a core', met: sampling < 1 },
    simulated: true,
  });
});
