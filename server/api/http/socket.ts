import { STATUS_CODES, type IncomingMessage, type Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import * as z from 'zod';
import { parseInput, type User } from '../../../shared/protocol/endpoint.ts';
import { ZescopeError, errorBody } from '../../../shared/base/errors.ts';
import { socketLimits } from '../../../shared/base/limits.ts';
import {
  PROTOCOL_VERSION,
  SOCKET_PATH,
  clientMessage,
  viewRequest,
  type ClientMessage,
  type ServerMessage,
} from '../../../shared/protocol/messages.ts';
import type { App } from '../../app/app.ts';
import { accounts } from '../../team/accounts.ts';
import { presence } from '../../team/presence.ts';
import { Viewer } from '../views/viewer.ts';
import { viewers } from '../views/viewers.ts';
import type { Access } from './access.ts';
import { statusOfKind } from './failure.ts';

const PING_INTERVAL_MS = 10_000;
const RECHECK_INTERVAL_MS = 2000;
const PROTOCOL_ERROR = 1002;
/** Errors are sent without backpressure, so a client that causes them and reads nothing has to be cut off. */
const MAX_ERRORS = 100;

/** Enough of a view request to say which one was refused. */
const namesView = z.object({ type: viewRequest.shape.type, id: viewRequest.shape.id });

/** Drops a peer that has stopped answering, such as a laptop that went to sleep. */
function watchLiveness(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_INTERVAL_MS);
  socket.on('pong', () => (answered = true)).on('close', () => clearInterval(timer));
}

function serveSocket(app: App, socket: WebSocket, user: User): void {
  const say = (message: ServerMessage): void => socket.send(JSON.stringify(message));
  let viewer: Viewer | undefined;
  let errors = 0;

  function greet({ version, topics }: Extract<ClientMessage, { type: 'hello' }>): Viewer {
    if (version !== PROTOCOL_VERSION) {
      throw new ZescopeError('input', `This server speaks protocol ${PROTOCOL_VERSION}, not ${version}.`, {
        fix: 'Reload the page.',
      });
    }
    if (viewer) throw new ZescopeError('input', '"hello" is said once.');
    say({ type: 'welcome', version });
    const greeted = new Viewer((data) => socket.send(data), topics);
    socket.on('close', app.get(viewers).join(greeted));
    return greeted;
  }

  function handle(message: ClientMessage): void {
    if (message.type === 'hello') viewer = greet(message);
    else if (!viewer) throw new ZescopeError('input', 'The first message must be "hello".');
    // Whatever is still being sent is answer enough, and so pongs never pile up.
    else if (message.type === 'ping') return socket.bufferedAmount === 0 ? say({ type: 'pong' }) : undefined;
    else if (message.type === 'ack') return viewer.acknowledge();
    else if (message.type === 'close') return viewer.close(message.id);
    else viewer.open(message);
    app.get(viewers).answer(viewer);
  }

  socket.on('message', (data: Buffer) => {
    let message: unknown;
    try {
      handle(parseInput(clientMessage, (message = JSON.parse(data.toString()))));
    } catch (error) {
      const view = namesView.safeParse(message).data?.id;
      if (view !== undefined) viewer?.close(view);
      say({ type: 'error', view, error: errorBody(error, 'input') });
      if (!viewer || ++errors > MAX_ERRORS) socket.close(PROTOCOL_ERROR);
    }
  });
  socket.on('error', (err) => app.log.debug({ err }, 'A socket failed'));
  socket.on('close', app.get(presence).arrive(user));
  watchLiveness(socket);
}

/** Serves the WebSocket, under the same checks as the API. Returns the way to close every connection. */
export function serveSockets(app: App, server: Server, access: Access): () => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: socketLimits.messageBytes });
  const admitted = new WeakMap<WebSocket, { request: IncomingMessage; user: User }>();

  function admit(request: IncomingMessage): User {
    access.origins.check(request);
    const user = access.authenticate(request);
    if (access.origins.withoutPrefix(request.url).split('?')[0] !== `/${SOCKET_PATH}`) {
      throw new ZescopeError('not-found', 'There is no such socket.');
    }
    if (sockets.clients.size >= socketLimits.connections) {
      throw new ZescopeError('rate-limited', `A server is limited to ${socketLimits.connections} connections.`);
    }
    return user;
  }

  function closeRevoked(): void {
    for (const socket of sockets.clients) {
      const { request, user } = admitted.get(socket)!;
      if (access.recheck(request)?.role !== user.role) socket.terminate();
    }
  }

  server.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    try {
      const user = admit(request);
      sockets.handleUpgrade(request, connection, head, (socket) => {
        admitted.set(socket, { request, user });
        serveSocket(app, socket, user);
      });
    } catch (error) {
      const status = statusOfKind[errorBody(error).kind];
      connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
        connection.destroy(),
      );
    }
  });
  app.get(accounts).on('change', closeRevoked);
  // Credentials also expire, and are revoked by commands in other processes.
  const timer = setInterval(closeRevoked, RECHECK_INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    for (const socket of sockets.clients) socket.terminate();
  };
}
