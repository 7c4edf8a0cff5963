/** The server takes this much in one turn of its event loop, which is 200 ms of 70 metrics at 37 kHz. */
const MAX_POST_BYTES = 4 * 2 ** 20;
const RETRY_MS = 3;

interface Mail<Item> {
  bytesOf(item: Item): number;
  /** Whether the server has taken the last post. */
  isFree(): boolean;
  post(items: Item[]): void;
}

/** Posts items in order, as many together as may go, and only as fast as the server takes them. */
export class Outbox<Item extends object> {
  readonly #mail: Mail<Item>;
  readonly #waiting: { items: Item[]; sent: () => void }[] = [];
  #retry?: NodeJS.Timeout;

  constructor(mail: Mail<Item>) {
    this.#mail = mail;
  }

  /** Resolves when these and all earlier items are posted. */
  send(items: Item[]): Promise<void> {
    return new Promise((sent) => {
      this.#waiting.push({ items, sent });
      this.#pump();
    });
  }

  #pump(): void {
    clearTimeout(this.#retry);
    while (this.#waiting.length > 0) {
      const { items, sent } = this.#waiting[0];
      if (items.length === 0) {
        this.#waiting.shift();
        sent();
      } else if (this.#mail.isFree()) {
        this.#mail.post(items.splice(0, this.#fitting(items)));
      } else {
        this.#retry = setTimeout(() => this.#pump(), RETRY_MS);
        return;
      }
    }
  }

  /** At least one. */
  #fitting(items: Item[]): number {
    let bytes = 0;
    const past = items.findIndex((item) => (bytes += this.#mail.bytesOf(item)) > MAX_POST_BYTES);
    return past < 0 ? items.length : Math.max(1, past);
  }
}
