// The ways in which the stalls benchmark asks a server: as a script does, in JSON, and as the page does, on a socket.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { WebSocket } from 'ws';
import type { TestServer } from '../../server/testing/serve.ts';
import { decodeMessage } from '../../server/testing/viewer.ts';
import { followJob } from '../../shared/api/jobs.ts';
import { uploadRecording } from '../../shared/api/recordings.ts';
import type { TrackSpan } from '../../shared/model/timeline.ts';
import type { Endpoint } from '../../shared/protocol/endpoint.ts';
import { PROTOCOL_VERSION, SOCKET_PATH, type ViewRequest } from '../../shared/protocol/messages.ts';

/** By name, in the order in which they must be made. Each checks its answer. */
export type Requests = Record<string, () => Promise<unknown>>;

export function ask({ origin, token }: TestServer, path: string, body?: string): Promise<Response> {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  return fetch(`${origin}/${path}`, { method: body ? 'POST' : 'GET', headers, body });
}

/** Of a file or a JSON answer, which is not kept. */
export async function bytesOf(
  { api }: TestServer,
  endpoint: Endpoint,
  input: Record<string, unknown>,
): Promise<number> {
  let bytes = 0;
  for await (const { length } of await api.open(endpoint, input)) bytes += length;
  assert(bytes > 0);
  return bytes;
}

/** Gives the recording's id. */
export async function upload({ api }: TestServer, file: string): Promise<string> {
  const sent = { body: createReadStream(file), bytes: statSync(file).size };
  return (await followJob(api, await api.call(uploadRecording, {}, { upload: sent }))).id;
}

/** Waits until the view has its spans, and something of each series. */
export async function spansOfView(server: TestServer, view: Omit<ViewRequest, 'type' | 'id'>): Promise<TrackSpan[]> {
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
