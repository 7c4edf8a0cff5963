import { STATUS_CODES, type Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import { parseInput } from '../../shared/api/endpoint.ts';
import { ZescopeError, errorBody } from '../../shared/errors.ts';
import { toPlainJson } from '../../shared/protocol/json.ts';
import {
  PROTOCOL_VERSION,
  SOCKET_PATH,
  clientMessage,
  socketLimits,
  type ClientMessage,
} from '../../shared/protocol/messages.ts';
import type { App } from '../app.ts';
import type { Send } from '../timeline/view.ts';
import { Viewer } from '../timeline/viewer.ts';
import { viewers } from '../timeline/viewers.ts';
import type { Access } from './access.ts';
import { statusOfKind } from './failure.ts';

const PING_INTERVAL_MS = 30_000;
const PROTOCOL_ERROR = 1002;
/** Errors are sent without credit, so a client that causes them and reads nothing has to be cut off. */
const MAX_ERRORS = 100;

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

function converse(app: App, socket: WebSocket): void {
  const send: Send = (message) => socket.send(message instanceof Uint8Array ? message : toPlainJson(message));
  const viewer = new Viewer(send);
  let leave: (() => void) | undefined;
  let errors = 0;

  function handle(message: ClientMessage): void {
    if (message.type === 'hello') {
      if (message.version !== PROTOCOL_VERSION) {
        throw new ZescopeError('input', `This server speaks protocol ${PROTOCOL_VERSION}, not ${message.version}.`, {
          fix: 'Reload the page.',
        });
      }
      if (leave) throw new ZescopeError('input', '"hello" is said once.');
      send({ type: 'welcome', version: PROTOCOL_VERSION });
      leave = app.get(viewers).join(viewer);
    } else if (!leave) throw new ZescopeError('input', 'The first message must be "hello".');
    else if (message.type === 'ack') return viewer.acknowledge();
    else if (message.type === 'close') return viewer.close(message.id);
    else viewer.open(message);
    app.get(viewers).update([viewer]);
  }

  socket.on('message', (data: Buffer) => {
    let message: ClientMessage | undefined;
    try {
      handle((message = parseInput(clientMessage, JSON.parse(data.toString()))));
    } catch (error) {
      send({
        type: 'error',
        view: message?.type === 'view' ? message.id : undefined,
        error: errorBody(error, 'input'),
      });
      if (!leave || ++errors > MAX_ERRORS) socket.close(PROTOCOL_ERROR);
    }
  });
  socket.on('error', (err) => app.log.debug({ err }, 'A socket failed'));
  socket.on('close', () => leave?.());
  watchLiveness(socket);
}

/** Serves the WebSocket, under the same checks as the API. Returns the way to close every connection. */
export function serveSockets(app: App, server: Server, access: Access): () => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: socketLimits.messageBytes });
  server.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    try {
      access.checkSource(request);
      access.authorize(request, 'viewer');
      if (request.url?.split('?')[0] !== `/${SOCKET_PATH}`)
        throw new ZescopeError('not-found', 'There is no such socket.');
      sockets.handleUpgrade(request, connection, head, (socket) => converse(app, socket));
    } catch (error) {
      const status = statusOfKind[errorBody(error).kind];
      connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
        connection.destroy(),
      );
    }
  });
  return () => sockets.clients.forEach((socket) => socket.terminate());
}
