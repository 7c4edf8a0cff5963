import { SvelteMap } from 'svelte/reactivity';
import { listDevices, type DeviceList } from '../../shared/api/devices.ts';
import { errorBody, type ErrorBody } from '../../shared/errors.ts';
import { decodeFrame } from '../../shared/protocol/frame.ts';
import {
  PROTOCOL_VERSION,
  SOCKET_PATH,
  type ClientMessage,
  type DataMessage,
  type ServerMessage,
} from '../../shared/protocol/messages.ts';
import type { Topic } from '../../shared/protocol/topic.ts';
import { api, serverUrl } from './api.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

export type Listener = (message: ServerMessage | DataMessage) => void;

/** The page's one WebSocket, opened again whenever it is lost. Each `welcome` starts afresh, with no views open. */
class Connection {
  state = $state<'connecting' | 'open' | 'disconnected' | 'denied'>('connecting');
  /** Why it is not open, where that is known. */
  error = $state.raw<ErrorBody>();
  /** Undefined until the server has answered. */
  deviceList = $state.raw<DeviceList>();

  readonly #topics = new SvelteMap<string, unknown>();
  #listeners: Listener[] = [];
  #socket?: WebSocket;
  #retryMs = FIRST_RETRY_MS;

  /** A browser does not say why a WebSocket was refused, so an HTTP request goes first. */
  async open(): Promise<void> {
    try {
      const list = await api.call(listDevices, {});
      if (JSON.stringify(list) !== JSON.stringify(this.deviceList)) this.deviceList = list;
    } catch (failure) {
      this.error = errorBody(failure);
      if (this.error.kind === 'unauthenticated' || this.error.kind === 'denied') this.state = 'denied';
      else this.#retry();
      return;
    }
    const socket = new WebSocket(new URL(SOCKET_PATH, serverUrl).href.replace(/^http/, 'ws'));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => this.send({ type: 'hello', version: PROTOCOL_VERSION });
    socket.onclose = () => this.#retry();
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      this.#receive(
        (typeof data === 'string' ? JSON.parse(data) : decodeFrame(new Uint8Array(data))) as
          ServerMessage | DataMessage,
      );
    this.#socket = socket;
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

  #receive(message: ServerMessage | DataMessage): void {
    if (message.type === 'welcome') {
      this.#topics.clear();
      this.#retryMs = FIRST_RETRY_MS;
      this.error = undefined;
      this.state = 'open';
    }
    if (message.type === 'topic') this.#topics.set(message.name, message.value);
    if (message.type === 'error' && message.view === undefined) this.error = message.error;
    // A hidden tab gets no animation frames, so the server sends it nothing until it is looked at again.
    if (message.type === 'update') {
      const socket = this.#socket;
      requestAnimationFrame(() => socket === this.#socket && this.send({ type: 'ack' }));
    }
    for (const listener of this.#listeners) listener(message);
  }

  #retry(): void {
    this.state = 'disconnected';
    setTimeout(() => void this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }
}

export const connection = new Connection();
