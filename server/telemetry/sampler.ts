import { errorBody } from '../../shared/base/errors.ts';
import { Mutex } from '../system/mutex.ts';
import { CardMonitor, PAUSED, type MonitorContext } from './card-monitor.ts';
import { drainHost, type TelemetryBackend, type Opened } from './backend.ts';
import { RESET_FIX, explainMissing } from './reasons.ts';

export interface Timeouts {
  /** A sensor that takes longer costs its host a restart. */
  stuckMs: number;
  /** A lost device's handles stay dead, so a fresh host looks for it: after this long, then twice as long, and so on. */
  firstRetryMs: number;
}

export const defaultTimeouts: Timeouts = { stuckMs: 20_000, firstRetryMs: 2000 };
const MAX_RETRY_MS = 300_000;
const UNLISTED = { message: 'The driver no longer lists the device.', fix: RESET_FIX };

/** Keeps one driver polling its cards, through crashes, hangs and lost devices. */
export class Sampler {
  readonly backend: TelemetryBackend;
  readonly #context: MonitorContext;
  readonly #timeouts: Timeouts;
  readonly #mutex = new Mutex();
  #discovery?: Promise<Opened>;
  readonly #cards: CardMonitor[] = [];
  /** `down` lasts until the supervisor has another host, and `searching` until a retry opens the driver. */
  #host: 'idle' | 'polling' | 'down' | 'searching' = 'idle';
  #retry?: { atMs: number; delayMs: number };

  constructor(backend: TelemetryBackend, context: MonitorContext, timeouts = defaultTimeouts) {
    this.backend = backend;
    this.#context = context;
    this.#timeouts = timeouts;
    backend.host.on('down', ({ message }) => {
      if (this.#host !== 'polling') return;
      this.#host = 'down';
      for (const card of this.#cards) card.interrupt({ state: 'restarting', message: `${message}.` });
    });
    backend.host.on('restarted', () => {
      if (this.#host === 'down') this.#host = 'idle';
    });
  }

  /** Empty until they have been discovered. */
  get cards(): CardMonitor[] {
    return this.#cards;
  }

  /** Throws the cause if the driver does not start. A host that has nothing to do is not kept. */
  discover(): Promise<Opened> {
    return (this.#discovery ??= this.inTurn(async () => {
      try {
        const opened = await this.backend.open();
        this.#admit(opened);
        return opened;
      } finally {
        if (this.#cards.length === 0) await this.backend.host.stop();
      }
    }));
  }

  /** Has a fresh host list the cards, and says whether there are new ones. */
  async search(): Promise<boolean> {
    await this.discover().catch(() => {});
    return this.inTurn(async () => {
      await this.#restart('Its host was restarted to list the devices again.');
      const found = await this.#startPolling();
      if (this.#cards.length === 0) await this.#stopHost();
      return found;
    });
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
    return this.#mutex.run(work);
  }

  async #stopHost(): Promise<void> {
    if (this.#host === 'polling') await this.#drain();
    this.#host = 'idle';
    await this.backend.host.stop();
  }

  async #restart(message: string): Promise<void> {
    await this.#stopHost();
    for (const card of this.#cards) if (card.status !== PAUSED) card.interrupt({ state: 'restarting', message });
  }

  /** Follows the cards that are new, and says whether the driver lists one for the first time. */
  #admit(opened: Opened): boolean {
    let found = false;
    for (const card of opened.cards) {
      const known = this.#cards.find((monitor) => monitor.is(card));
      if (!known) this.#cards.push(new CardMonitor(this.#context, opened, card));
      found ||= !known?.described;
    }
    for (const card of opened.wedged ?? []) {
      if (this.#cards.some(({ pciAddress }) => pciAddress === card.identity.pciAddress)) continue;
      this.#cards.push(new CardMonitor(this.#context, opened, card));
      found = true;
    }
    return found;
  }

  /** Says whether it found a new card. */
  async #startPolling(): Promise<boolean> {
    let found = false;
    try {
      const opened = await this.backend.open();
      found = this.#admit(opened);
      this.#discovery = Promise.resolve(opened);
      // First, so that whoever hears of the card's state can look it up.
      if (found) this.#context.onFound();
      const polls = this.#cards.flatMap((monitor) => {
        const card = opened.cards.find((listed) => monitor.is(listed));
        if (card) return monitor.attach(opened, card);
        const wedged = opened.wedged?.some(({ identity }) => identity.pciAddress === monitor.pciAddress);
        monitor.vanish(wedged ? explainMissing('wedged') : UNLISTED);
        return [];
      });
      await this.backend.host.call('start', { polls, stuckMs: this.#timeouts.stuckMs });
      this.#host = 'polling';
    } catch (error) {
      this.#host = 'searching';
      for (const card of this.#cards) card.vanish(errorBody(error));
      await this.backend.host.stop();
    }
    return found;
  }

  async #drain(): Promise<void> {
    const drained = await drainHost(this.backend.host);
    if (!drained) return;
    for (const card of this.#cards) card.accept(drained);
  }

  async #retryIfDue(): Promise<void> {
    const nowMs = performance.now();
    if (!this.#cards.some(({ status }) => status.state === 'lost')) return (this.#retry = undefined);
    if (this.#retry && nowMs < this.#retry.atMs) return;
    const due = this.#retry !== undefined;
    const delayMs = this.#retry ? Math.min(2 * this.#retry.delayMs, MAX_RETRY_MS) : this.#timeouts.firstRetryMs;
    this.#retry = { atMs: nowMs + delayMs, delayMs };
    if (due) await this.#restart('Its host was restarted to look for a lost device.');
  }
}
