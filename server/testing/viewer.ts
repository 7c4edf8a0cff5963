import { once } from 'node:events';
import type { Socket } from 'node:net';
import { WebSocket } from 'ws';
import type { Gap } from '../../shared/model/sink.ts';
import { LIVE, PROTOCOL_VERSION, SOCKET_PATH } from '../../shared/protocol/messages.ts';
import type { ServerMessage, TopicChoice, ViewRequest } from '../../shared/protocol/messages.ts';
import { decodeUpdate, type Update } from '../../shared/protocol/update.ts';
import type { TestServer } from './serve.ts';

export interface Following {
  series?: string[];
  windowNs?: number;
  pixels?: number;
  topics?: TopicChoice;
}

/** Keeps what a page would of one view: the maximum in each bucket of each series, and every gap that it was told of. */
export class Picture {
  readonly maxima: Map<number, number>[];
  readonly gaps: Gap<number>[] = [];
  level = NaN;
  updates = 0;

  constructor(seriesCount: number) {
    this.maxima = Array.from({ length: seriesCount }, () => new Map());
  }

  take(message: ServerMessage | Update): void {
    if (message.type === 'annotations') this.gaps.push(...message.gaps);
    if (message.type !== 'update') return;
    for (const { level, runs } of message.views) {
      this.level = level;
      this.updates++;
      for (const { series, run } of runs) {
        const maxima = this.maxima[series];
        run.max.forEach((max, at) =>
          Number.isNaN(max) ? maxima.delete(run.first + at) : maxima.set(run.first + at, max),
        );
      }
    }
  }

  /** When the newest bucket that has a value starts. */
  newestNs(): number {
    const buckets = this.maxima.flatMap((maxima) => [...maxima.keys()]);
    return buckets.reduce((a, b) => Math.max(a, b), -Infinity) * 2 ** this.level;
  }
}

export function followingView({ series = [], windowNs = 60e9, pixels = 600 }: Following): ViewRequest {
  const range = { startNs: 0, endNs: windowNs };
  return { type: 'view', id: 1, source: LIVE, series, ...range, pixels, follow: true, annotations: true };
}

export const decodeMessage = (data: string | Uint8Array): ServerMessage | Update =>
  typeof data === 'string' ? JSON.parse(data) : decodeUpdate(data);

/** A page's connection that follows some live series, until it or the server is closed. */
export async function watchLive(server: TestServer, following: Following = {}) {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/${SOCKET_PATH}`, {
    headers: { Authorization: `Bearer ${server.token}` },
  });
  const view = followingView(following);
  const picture = new Picture(view.series.length);
  let wire: Socket;
  socket.on('upgrade', (response) => (wire = response.socket));
  socket.on('message', (data: Buffer, binary) => {
    const message = decodeMessage(binary ? data : data.toString());
    picture.take(message);
    if (message.type === 'update' && message.ack) socket.send('{"type": "ack"}');
  });
  socket.on('error', () => {});
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'hello', version: PROTOCOL_VERSION, topics: following.topics }));
  socket.send(JSON.stringify(view));
  return { socket, wire: wire!, view, picture };
}

export type LiveViewer = Awaited<ReturnType<typeof watchLive>>;
