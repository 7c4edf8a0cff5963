import { SvelteMap } from 'svelte/reactivity';
import { devicesTopic, listDevices, type DeviceList } from '../../shared/api/devices.ts';
import { errorBody, type ErrorBody } from '../../shared/base/errors.ts';
import type { TimelineIndex } from '../../shared/model/timeline.ts';
import {
  PROTOCOL_VERSION,
  SOCKET_PATH,
  type ClientMessage,
  type ServerMessage,
} from '../../shared/protocol/messages.ts';
import type { Topic } from '../../shared/protocol/topic.ts';
import { decodeUpdate, type Update } from '../../shared/protocol/update.ts';
import { inNextFrame } from './next-frame.ts';
import { api, serverUrl } from './api.ts';
import { withCookieKey } from './cookie-key.ts';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
/** After this many seconds of silence the page asks for a sign of life, says that it has none, and connects anew. */
const SILENCE = { ping: 2, stalled: 5, lost: 30 };
const HELLO: ClientMessage = { type: 'hello', version: PROTOCOL_VERSION, topics: 'all' };

export type Listener = (message: ServerMessage | Update) => void;

/** The page's one WebSocket, opened again whenever it is lost. Each `welcome` starts afresh, with no views open. */
class Connection {
  state = $state<'connecting' | 'open' | 'disconnected' | 'denied'>('connecting');
  /** The socket is open and the server says nothing, as when it is suspended or the network has gone. */
  stalled = $state(false);
  /** Why it is not open, where that is known. */
  error = $state.raw<ErrorBody>();
  /** Undefined until the server has answered. */
  deviceList = $state.raw<DeviceList>();

  readonly #topics = new SvelteMap<string, unknown>();
  readonly #indexes = new SvelteMap<string, TimelineIndex>();
  #listeners: Listener[] = [];
  /** The last one that the server welcomed. */
  #socket?: WebSocket;
  #retryMs = FIRST_RETRY_MS;
  #held: (ServerMessage | Update)[] = [];

  /** A browser does not say why a WebSocket was refused, so an HTTP request goes first. */
  async open(): Promise<void> {
    try {
      const list = await api.call(listDevices, {});
      if (JSON.stringify(list) !== JSON.stringify(this.deviceList)) this.deviceList = list;
    } catch (failure) {
      this.error = errorBody(failure);
      if (this.error.kind !== 'unauthenticated' && this.error.kind !== 'denied') return this.#retry();
      this.state = 'denied';
      // Whoever has lost access must not go on seeing colleagues' names and alerts.
      this.#topics.clear();
      return;
    }
    const socket = new WebSocket(withCookieKey(new URL(SOCKET_PATH, serverUrl)).href.replace(/^http/, 'ws'));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => socket.send(JSON.stringify(HELLO));
    // Ticks are counted, not time, so that a page that was itself frozen does not blame the server.
    let silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++silentSeconds === SILENCE.ping && this.#socket === socket) this.send({ type: 'ping' });
      if (silentSeconds === SILENCE.stalled) this.stalled = true;
      if (silentSeconds === SILENCE.lost) abandon();
    }, 1000);
    // A closing handshake would wait for the server too.
    const abandon = (): void => {
      clearInterval(watchdog);
      socket.onclose = socket.onmessage = null;
      socket.close();
      this.#retry();
    };
    socket.onclose = abandon;
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      silentSeconds = 0;
      this.stalled = false;
      const message =
        typeof data === 'string' ? (JSON.parse(data) as ServerMessage) : decodeUpdate(new Uint8Array(data));
      if (this.state === 'open') this.#hold(message);
      else this.#greet(socket, message);
    };
  }

  send(message: ClientMessage): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Returns the function that stops listening. */
  listen(listener: Listener): () => void {
    this.#listeners = [...this.#listeners, listener];
    return () => (this.#listeners = this.#listeners.filter((other) => other !== listener));
  }

  topic<Value>({ name, initial }: Topic<Value>): Value {
    return this.#topics.has(name) ? (this.#topics.get(name) as Value) : initial;
  }

  /** Known once a view of the source has been opened. */
  index(source: string): TimelineIndex | undefined {
    return this.#indexes.get(source);
  }

  #greet(socket: WebSocket, message: ServerMessage | Update): void {
    if (message.type === 'welcome') {
      this.#socket = socket;
      this.#topics.clear();
      this.#retryMs = FIRST_RETRY_MS;
      this.error = undefined;
      this.state = 'open';
    }
    this.#deliver(message);
  }

  /**
   * Messages take effect together in the next frame, so a page that has fallen behind still draws once. A hidden tab
   * gets no frames and so answers nothing, and the server leaves it alone until it is looked at again.
   */
  #hold(message: ServerMessage | Update): void {
    if (message.type === 'pong' || this.#held.push(message) > 1) return;
    inNextFrame(() => {
      for (const held of this.#held.splice(0)) this.#deliver(held);
    });
  }

  #deliver(message: ServerMessage | Update): void {
    if (message.type === 'topic') this.#topics.set(message.name, message.value);
    if (message.type === 'topic' && message.name === devicesTopic.name) this.deviceList = message.value as DeviceList;
    if (message.type === 'index') this.#indexes.set(message.source, message.index);
    if (message.type === 'error' && message.view === undefined) this.error = message.error;
    if (message.type === 'update' && message.ack) this.send({ type: 'ack' });
    for (const listener of this.#listeners) listener(message);
  }

  #retry(): void {
    this.#held = [];
    this.stalled = false;
    this.state = 'disconnected';
    setTimeout(() => void this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }
}

export const connection = new Connection();
