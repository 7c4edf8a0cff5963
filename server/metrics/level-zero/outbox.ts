const MOST_BACKLOG_BYTES = 8 * 2 ** 20;
const RETRY_MS = 5;

interface Pipe<Event> {
  readonly backlogBytes: number;
  emit(event: Event): void;
}

/** Feeds events into the pipe only as fast as it empties, so that a heartbeat's answer never waits behind many. */
export class Outbox<Event extends object> {
  readonly #pipe: Pipe<Event>;
  readonly #waiting: { event?: Event; sent?: () => void }[] = [];
  #retry?: NodeJS.Timeout;

  constructor(pipe: Pipe<Event>) {
    this.#pipe = pipe;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** Resolves when these and all earlier events are in the pipe. */
  send(events: Event[]): Promise<void> {
    return new Promise((sent) => {
      this.#waiting.push(...events.map((event) => ({ event })), { sent });
      this.#pump();
    });
  }

  #pump(): void {
    clearTimeout(this.#retry);
    while (!this.isEmpty && this.#pipe.backlogBytes < MOST_BACKLOG_BYTES) {
      const { event, sent } = this.#waiting.shift()!;
      if (event) this.#pipe.emit(event);
      sent?.();
    }
    if (!this.isEmpty) this.#retry = setTimeout(() => this.#pump(), RETRY_MS);
  }
}
