// The requests whose work grows with their input or with what the server holds. Each checks its answer.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import type { TestServer } from '../../server/testing/serve.ts';
import { decodeMessage } from '../../server/testing/viewer.ts';
import { getActivity, getExplanation, getFlows, searchSpans } from '../../shared/api/explain.ts';
import { getCatalogue } from '../../shared/api/metrics.ts';
import * as recordings from '../../shared/api/recordings.ts';
import { getBuckets, getStatistics, getTimeline } from '../../shared/api/timeline.ts';
import { requestLimits, socketLimits } from '../../shared/base/limits.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import type { TrackSpan } from '../../shared/model/timeline.ts';
import { API_PREFIX } from '../../shared/protocol/endpoint.ts';
import { LIVE, PROTOCOL_VERSION, SOCKET_PATH, type ViewRequest } from '../../shared/protocol/messages.ts';

export interface Held {
  recordings: number;
  /** A recording's id, and how many spans it has. */
  trace: { id: string; spans: number };
}

export type Requests = Record<string, () => Promise<unknown>>;

/** As a script sends it, in JSON. */
async function ask(
  { origin, token }: TestServer,
  path: string,
  body?: string,
): Promise<{ status: number; text: string }> {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const response = await fetch(`${origin}/${path}`, { method: body ? 'POST' : 'GET', headers, body });
  return { status: response.status, text: await response.text() };
}

/** Waits until the view has its spans, and something of each series. */
async function spansOfView(server: TestServer, view: Omit<ViewRequest, 'type' | 'id'>): Promise<TrackSpan[]> {
  const socket = new WebSocket(`${server.origin}/${SOCKET_PATH}`, {
    headers: { Authorization: `Bearer ${server.token}` },
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'hello', version: PROTOCOL_VERSION }));
  socket.send(JSON.stringify({ type: 'view', id: 1, ...view }));
  const unseen = new Set(view.series.keys());
  let spans: TrackSpan[] | undefined;
  for await (const [data, isBinary] of on(socket, 'message') as AsyncIterable<[Buffer, boolean]>) {
    const message = decodeMessage(isBinary ? data : data.toString());
    if (message.type === 'error') throw new Error(message.error.message);
    if (message.type === 'annotations') spans ??= message.spans;
    if (message.type !== 'update') continue;
    if (message.ack) socket.send('{"type": "ack"}');
    for (const { series } of message.views.flatMap(({ runs }) => runs)) unseen.delete(series);
    if (spans && unseen.size === 0) break;
  }
  socket.terminate();
  return spans!;
}

function onLibrary(server: TestServer, held: Held): Requests {
  const list = async (): Promise<void> =>
    assert((await server.api.call(recordings.listRecordings, {})).recordings.length > held.recordings);
  return {
    [`list ${held.recordings} recordings for the first time`]: list,
    'list them again': list,
    'list them as JSON': async () => assert.equal((await ask(server, `${API_PREFIX}/recordings`)).status, 200),
  };
}

function withLargeBodies(server: TestServer): Requests {
  const [half, most] = [requestLimits.bodyBytes / 2 - 100, requestLimits.values - 10];
  const refused = (path: string, field: string, value: string) => async (): Promise<void> => {
    const { status } = await ask(server, `${API_PREFIX}/${path}`, `{"${field}":${value}}`);
    assert([400, 413].includes(status), `${path} answered ${status}.`);
  };
  return {
    '4 MB of nested JSON': refused('metrics/plan', 'events', '['.repeat(half) + ']'.repeat(half)),
    '4 MB of empty objects': refused('kernels/runs', 'launch', `[${'{},'.repeat(half / 1.5)}0]`),
    'as many wrong values as a body may hold': refused('metrics/plan', 'events', `[${'1,'.repeat(most)}0]`),
    'as many unknown counters as a plan may name': refused(
      'metrics/plan',
      'events',
      JSON.stringify(Array.from({ length: 10_000 }, (_, at) => `Unknown${at}`)),
    ),
  };
}

async function onTrace(server: TestServer, { id, spans }: Held['trace']): Promise<Requests> {
  const { api } = server;
  const { startNs, endNs, spanTracks } = await api.call(getTimeline, { source: id });
  const whole = { source: id, startNs, endNs };
  const view = { ...whole, series: [], pixels: 4000 };
  const check = (drawn: TrackSpan[]): void =>
    assert.equal(
      sumOf(drawn, ({ count }) => count),
      spans,
    );
  return {
    'a large trace’s whole view': async () =>
      check(await spansOfView(server, { ...view, follow: false, annotations: true })),
    'the same over HTTP': async () => check((await api.call(getBuckets, view)).spans),
    'its flows': () => api.call(getFlows, { ...whole, track: spanTracks[0].id }),
    'its summary, explanation, activity and a search': async () => {
      await api.call(recordings.getSummary, { id });
      await api.call(getExplanation, whole);
      await api.call(getActivity, { ...whole, pixels: 2000 });
      await api.call(searchSpans, { source: id, text: 'kernel' });
    },
    'a note on it': () => api.call(recordings.addNote, { id, startNs, endNs, text: 'Slow' }),
  };
}

function onLive(server: TestServer): Requests {
  const { api } = server;
  async function lastMinute(): Promise<{ source: string; series: string[]; startNs: number; endNs: number }> {
    const { endNs, series } = await api.call(getTimeline, { source: LIVE });
    const ids = series.slice(-socketLimits.seriesPerView).map(({ id }) => id);
    return { source: LIVE, series: ids, startNs: endNs - 60e9, endNs };
  }
  return {
    'Save last minute': async () => {
      const { startNs, endNs } = await lastMinute();
      assert((await api.call(recordings.saveLiveRange, { startNs, endNs })).durationNs! > 0);
    },
    'every live series in 4,000 buckets': async () => api.call(getBuckets, { ...(await lastMinute()), pixels: 4000 }),
    'their statistics': async () => api.call(getStatistics, await lastMinute()),
    'a new view of them': async () =>
      spansOfView(server, { ...(await lastMinute()), pixels: 4000, follow: true, annotations: true }),
    'the catalogue of counters': () => api.call(getCatalogue, { device: '0' }),
    'the OpenAPI document and Prometheus’s metrics': async () => {
      for (const path of [`${API_PREFIX}/openapi.json`, 'metrics']) assert.equal((await ask(server, path)).status, 200);
    },
  };
}

/** The live ones come last, when the ring has filled. */
export async function heavyRequests(server: TestServer, held: Held): Promise<Requests> {
  return {
    ...onLibrary(server, held),
    ...withLargeBodies(server),
    ...(await onTrace(server, held.trace)),
    ...onLive(server),
  };
}
