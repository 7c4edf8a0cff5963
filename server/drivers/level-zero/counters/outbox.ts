/** Small, since every answer waits behind it, and only rows that are still in the addon join into larger batches. */
const MAX_BACKLOG_BYTES = 2 ** 18;
const RETRY_MS = 5;

interface Pipe<Event> {
  readonly backlogBytes: number;
  emit(event: Event, written?: () => void): void;
}

/** Feeds events into the pipe only as fast as it empties, so that a heartbeat's answer never waits behind many. */
export class Outbox<Event extends object> {
  readonly #pipe: Pipe<Event>;
  readonly #onWritten?: (event: Event) => void;
  readonly #waiting: { event?: Event; sent?: () => void }[] = [];
  #retry?: NodeJS.Timeout;

  constructor(pipe: Pipe<Event>, onWritten?: (event: Event) => void) {
    this.#pipe = pipe;
    this.#onWritten = onWritten;
  }

  /** Resolves when these and all earlier events are in the pipe. */
  send(events: Event[]): Promise<void> {
    return new Promise((sent) => {
      this.#waiting.push(...events.map((event) => ({ event })), { sent });
      this.#pump();
    });
  }

  #written(event: Event): void {
    this.#onWritten?.(event);
    this.#pump();
  }

  #pump(): void {
    clearTimeout(this.#retry);
    while (this.#waiting.length > 0 && this.#pipe.backlogBytes < MAX_BACKLOG_BYTES) {
      const { event, sent } = this.#waiting.shift()!;
      if (event) this.#pipe.emit(event, () => this.#written(event));
      sent?.();
    }
    if (this.#waiting.length > 0) this.#retry = setTimeout(() => this.#pump(), RETRY_MS);
  }
}
