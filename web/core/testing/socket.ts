import { flushSync } from 'svelte';
import { vi } from 'vitest';
import type { ClientMessage, ServerMessage } from '../../../shared/protocol/messages.ts';

/** Stands in for the page's WebSocket, so that a test can speak as the server. */
export class FakeSocket {
  static readonly OPEN = 1;
  static last: FakeSocket;
  readonly sent: ClientMessage[] = [];
  readyState = FakeSocket.OPEN;
  onmessage?: (event: { data: string }) => void;
  onclose?: () => void;

  static install() {
    vi.stubGlobal('WebSocket', FakeSocket);
    vi.stubGlobal('requestAnimationFrame', queueMicrotask);
  }

  constructor() {
    FakeSocket.last = this;
  }

  send(text: string) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.readyState = 3;
  }

  async receive(message: ServerMessage) {
    this.onmessage?.({ data: JSON.stringify(message) });
    await Promise.resolve();
    flushSync();
  }
}
