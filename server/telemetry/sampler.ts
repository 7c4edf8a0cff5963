import { messageOf } from '../../shared/errors.ts';
import { Turns } from '../turns.ts';
import { CardMonitor, PAUSED, type MonitorContext } from './card-monitor.ts';
import { drainHost, type Library, type Opened } from './library.ts';

export interface Patience {
  /** A sensor that takes longer costs its host a restart. */
  stuckMs: number;
  /** A lost device's handles stay dead, so a fresh host looks for it: after this long, then twice as long, and so on. */
  firstRetryMs: number;
}

export const defaultPatience: Patience = { stuckMs: 20_000, firstRetryMs: 2000 };
const MAX_RETRY_MS = 300_000;

/** Keeps one library polling its cards, through crashes, hangs and lost devices. */
export class Sampler {
  readonly #library: Library;
  readonly #context: MonitorContext;
  readonly #patience: Patience;
  readonly #turns = new Turns();
  #discovery?: Promise<Opened>;
  #cards: CardMonitor[] = [];
  /** `down` lasts until the supervisor has another host, and `searching` until a retry opens the library. */
  #host: 'idle' | 'polling' | 'down' | 'searching' = 'idle';
  #retry?: { atMs: number; delayMs: number };

  constructor(library: Library, context: MonitorContext, patience = defaultPatience) {
    this.#library = library;
    this.#context = context;
    this.#patience = patience;
    library.host.on('down', ({ message }) => {
      if (this.#host !== 'polling') return;
      this.#host = 'down';
      for (const card of this.#cards) card.interrupt({ state: 'restarting', message: `${message}.` });
    });
    library.host.on('restarted', () => {
      if (this.#host === 'down') this.#host = 'idle';
    });
  }

  /** Empty until they have been discovered. */
  get cards(): CardMonitor[] {
    return this.#cards;
  }

  /** Throws the cause if the library does not start. A host that has nothing to do is not kept. */
  discover(): Promise<Opened> {
    return (this.#discovery ??= this.inTurn(async () => {
      try {
        const opened = await this.#library.open();
        this.#cards = opened.cards.map((_, place) => new CardMonitor(this.#context, opened, place));
        return opened;
      } finally {
        if (this.#cards.length === 0) await this.#library.host.stop();
      }
    }));
  }

  /** Starts polling if it has not, and passes on all that has been sampled. */
  collect(): Promise<void> {
    return this.inTurn(async () => {
      if (this.#cards.length === 0) return;
      await this.#retryIfDue();
      if (this.#host === 'idle') await this.#startPolling();
      if (this.#host === 'polling') await this.#drain();
      for (const card of this.#cards) card.markOutage(false);
    });
  }

  /** Ends the host, since even an open device can keep a laptop's GPU awake. */
  pause(): Promise<void> {
    return this.inTurn(async () => {
      await this.#stopHost();
      for (const card of this.#cards) card.interrupt(PAUSED);
    });
  }

  /** Runs work that uses the host while nothing else starts or stops it. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.run(work);
  }

  async #stopHost(): Promise<void> {
    if (this.#host === 'polling') await this.#drain();
    this.#host = 'idle';
    await this.#library.host.stop();
  }

  async #startPolling(): Promise<void> {
    try {
      const { cards } = await this.#library.open();
      const polls = this.#cards.flatMap((card) => {
        const place = cards.findIndex(({ uuid }) => uuid === card.uuid);
        if (place >= 0) return card.attach(cards[place], place);
        card.vanish('The driver no longer lists the device.');
        return [];
      });
      await this.#library.host.call('start', { polls, stuckMs: this.#patience.stuckMs });
      this.#host = 'polling';
    } catch (error) {
      this.#host = 'searching';
      for (const card of this.#cards) card.vanish(messageOf(error));
      await this.#library.host.stop();
    }
  }

  async #drain(): Promise<void> {
    const drained = await drainHost(this.#library.host);
    if (!drained) return;
    for (const card of this.#cards) card.accept(drained);
  }

  async #retryIfDue(): Promise<void> {
    const nowMs = performance.now();
    if (!this.#cards.some(({ status }) => status.state === 'lost')) return (this.#retry = undefined);
    if (this.#retry && nowMs < this.#retry.atMs) return;
    const due = this.#retry !== undefined;
    const delayMs = this.#retry ? Math.min(2 * this.#retry.delayMs, MAX_RETRY_MS) : this.#patience.firstRetryMs;
    this.#retry = { atMs: nowMs + delayMs, delayMs };
    if (!due) return;
    await this.#stopHost();
    const message = 'Its host was restarted to look for a lost device.';
    for (const card of this.#cards) card.interrupt({ state: 'restarting', message });
  }
}
