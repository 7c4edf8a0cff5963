// Requests that read the live timeline or a large trace.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { programPath } from '../../server/system/paths.ts';
import { testEnv } from '../../server/testing/environment.ts';
import type { TestServer } from '../../server/testing/serve.ts';
import { tracedProgram } from '../../server/tracing/testing/program.ts';
import { compareRecordings } from '../../shared/api/compare.ts';
import { getActivity, getExplanation, getFlows, searchSpans } from '../../shared/api/explain.ts';
import * as recordings from '../../shared/api/recordings.ts';
import { getBuckets, getStatistics, getTimeline, keepSelection } from '../../shared/api/timeline.ts';
import { socketLimits } from '../../shared/base/limits.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { formatCount } from '../../shared/base/units.ts';
import type { TimeRange, TrackSpan } from '../../shared/model/timeline.ts';
import { LIVE } from '../../shared/protocol/messages.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { bytesOf, spansOfView, type Requests } from './client.ts';

const LAUNCHES = 200_000;

async function explain({ api }: TestServer, source: string): Promise<void> {
  const { startNs, endNs, spanTracks } = await api.call(getTimeline, { source });
  const whole = { source, startNs, endNs };
  await api.call(getExplanation, whole);
  await api.call(getActivity, { ...whole, pixels: 2000 });
  assert((await api.call(searchSpans, { source, text: 'kernel' })).total > 0);
  for (const { id } of spanTracks.slice(-2)) await api.call(getFlows, { ...whole, track: id });
}

export async function onTrace(server: TestServer, id: string, spans: number): Promise<Requests> {
  const { api } = server;
  const { startNs, endNs } = await api.call(getTimeline, { source: id });
  const view = { source: id, startNs, endNs, series: [], pixels: 4000 };
  const check = (drawn: TrackSpan[]): void =>
    assert.equal(
      sumOf(drawn, ({ count }) => count),
      spans,
    );
  return {
    'a large trace’s whole view': async () =>
      check(await spansOfView(server, { ...view, follow: false, annotations: true })),
    'the same over HTTP': async () => check((await api.call(getBuckets, view)).spans),
    'its explanation, activity, flows and a search': () => explain(server, id),
    'its summary, kernels and comparison': async () => {
      await api.call(recordings.getSummary, { id });
      await api.call(recordings.getKernelCounters, { id });
      await api.call(compareRecordings, { base: id, candidate: id });
    },
    'its download, and the export of a tenth': async () => {
      await bytesOf(server, recordings.downloadRecording, { id });
      await bytesOf(server, recordings.exportRecording, { id, format: 'chrome', endNs: endNs / 10 });
    },
    'a note on it': async () => {
      const { id: note } = await api.call(recordings.addNote, { id, startNs, endNs, text: 'Slow' });
      await api.call(recordings.deleteNote, { id, note });
      await api.call(recordings.restoreNote, { id, note });
    },
  };
}

export function onLive(server: TestServer): Requests {
  const { api } = server;
  async function lastMinute(): Promise<{ source: string; series: string[] } & TimeRange> {
    const { endNs, series } = await api.call(getTimeline, { source: LIVE });
    const ids = series.slice(-socketLimits.seriesPerView).map(({ id }) => id);
    return { source: LIVE, series: ids, startNs: endNs - 60e9, endNs };
  }
  return {
    'Save last minute': async () => {
      const { startNs, endNs } = await lastMinute();
      await api.call(keepSelection, { id: 'selection', startNs, endNs });
      assert((await api.call(recordings.saveLiveRange, { startNs, endNs })).durationNs! > 0);
    },
    'every live series in 4,000 buckets': async () => api.call(getBuckets, { ...(await lastMinute()), pixels: 4000 }),
    'their statistics': async () => api.call(getStatistics, await lastMinute()),
    'a new view of them': async () =>
      spansOfView(server, { ...(await lastMinute()), pixels: 4000, follow: true, annotations: true }),
  };
}

export function onLiveTrace(server: TestServer, folder: string): Requests {
  const { api, url } = server;
  const program = tracedProgram(folder).linked('many');
  return {
    [`a traced program that sends ${formatCount(LAUNCHES)} launches`]: async () => {
      const flags = ['--server', url, '--trace', '--no-counters', '--json', '-o', path.join(folder, 'traced')];
      const { stdout } = await promisify(execFile)(
        process.execPath,
        [programPath('cli'), 'record', ...flags, '--', ...program],
        { env: { ...testEnv, LAUNCHES: String(LAUNCHES) } },
      );
      assert.equal((JSON.parse(stdout) as Summary).trace?.launches, LAUNCHES);
    },
    'their live explanation, activity, flows and a search': () => explain(server, LIVE),
    'their live view': async () => {
      const { startNs, endNs } = await api.call(getTimeline, { source: LIVE });
      const view = { source: LIVE, startNs, endNs, series: [], pixels: 4000, follow: false, annotations: true };
      assert(sumOf(await spansOfView(server, view), ({ count }) => count) >= 2 * LAUNCHES);
    },
  };
}
