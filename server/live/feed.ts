import { EventEmitter } from 'node:events';
import { tableId, type Table } from '../../shared/model/series.ts';
import { deliver, forwardingSink, type Segment, type Sink, type SinkMessage } from '../../shared/model/sink.ts';
import type { Service } from '../app/app.ts';
import { nowNs, wallNs } from '../system/clock.ts';

/** The wall clock getting this far ahead of ours between two messages means that the machine slept. */
const SUSPEND_NS = 2_000_000_000n;
/** Slow drift between the two clocks is taken up by a new segment too. */
const DRIFT_NS = 30_000_000_000n;

const anchorNow = (): Segment & { wallNs: bigint } => ({ clockNs: nowNs(), wallNs: wallNs() });

/** Carries all live data from its producers to the live timeline, recorders, alert rules and event sets. */
export class Feed extends EventEmitter<{ demand: [wanted: boolean] }> {
  /** Where producers write. */
  readonly sink: Required<Sink> = forwardingSink((message) => this.publish(message));
  readonly #tables = new Map<string, Table>();
  readonly #subscribers = new Set<Partial<Sink>>();
  readonly #onError: (error: unknown) => void;
  readonly #anchor: typeof anchorNow;
  #segment: ReturnType<typeof anchorNow>;
  #lastSeen: ReturnType<typeof anchorNow>;
  #watchers = 0;

  constructor(onError: (error: unknown) => void, anchor = anchorNow) {
    super();
    this.#onError = onError;
    this.#anchor = anchor;
    this.#segment = this.#lastSeen = anchor();
  }

  table(id: string): Table | undefined {
    return this.#tables.get(id);
  }

  /** The subscriber is first told the current segment and tables. Returns the way to unsubscribe. */
  subscribe(subscriber: Partial<Sink>): () => void {
    subscriber.segment?.(this.#segment);
    for (const table of this.#tables.values()) subscriber.declare?.(table);
    this.#subscribers.add(subscriber);
    return () => void this.#subscribers.delete(subscriber);
  }

  publish(message: SinkMessage): void {
    this.#followWallClock();
    if (message.method === 'declare') this.#tables.set(tableId(message.value), message.value);
    this.#broadcast(message);
  }

  /** Whether a page is open or something records. Changes are announced as `demand`. */
  get wanted(): boolean {
    return this.#watchers > 0;
  }

  /** Says that someone is watching, until the returned function is called. */
  watch(): () => void {
    if (++this.#watchers === 1) this.emit('demand', true);
    let watching = true;
    return () => {
      if (watching && --this.#watchers === 0) this.emit('demand', false);
      watching = false;
    };
  }

  #followWallClock(): void {
    const now = this.#anchor();
    const previous = this.#lastSeen;
    this.#lastSeen = now;
    const aheadOf = (then: typeof now): bigint => now.wallNs - then.wallNs - (now.clockNs - then.clockNs);
    const sleptNs = aheadOf(previous);
    if (sleptNs < SUSPEND_NS && aheadOf(this.#segment) < DRIFT_NS) return;

    const skippedNs = aheadOf(this.#segment);
    if (skippedNs <= 0n) return;
    this.#segment = now;
    this.#broadcast({ method: 'segment', value: now });
    const message =
      sleptNs < SUSPEND_NS ? 'The timeline caught up with the wall clock' : 'The machine slept, or its clock was set';
    const everywhere = { device: null, tile: null, group: null, kind: null };
    this.#broadcast({
      method: 'gap',
      value: { ...everywhere, startNs: now.clockNs - skippedNs, endNs: now.clockNs, reason: 'suspended', message },
    });
  }

  #broadcast(message: SinkMessage): void {
    for (const subscriber of this.#subscribers) {
      try {
        deliver(subscriber, message);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}

export const feed: Service<Feed> = (app) => new Feed((err) => app.log.error({ err }, 'A consumer of live data failed'));
