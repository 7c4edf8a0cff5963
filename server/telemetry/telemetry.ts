import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { telemetryTopic } from '../../shared/api/telemetry.ts';
import type { CardTelemetry } from '../../shared/telemetry/state.ts';
import type { App, Service } from '../app/app.ts';
import { drivers } from '../devices/driver.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { feed, type Feed } from '../live/feed.ts';
import { topics, type Topics } from '../app/topics.ts';
import type { CardMonitor, MonitorContext } from './card-monitor.ts';
import type { Interference } from './interference.ts';
import type { TelemetryBackend, TelemetryDriver } from './backend.ts';
import { Sampler, type Timeouts } from './sampler.ts';

/** Sensors are read at their own periods. These only say how often the server takes the results. */
const WATCHED_COLLECT_MS = 200;
const UNWATCHED_COLLECT_MS = 500;
const WAITING_COLLECT_MS = 50;
const PUBLISH_MS = 900;

/** Samples every GPU's sensors into the live feed, for as long as anyone asks it to. */
export class Telemetry extends EventEmitter<{ status: [card: CardTelemetry] }> {
  readonly samplers: Sampler[];
  readonly #app: App;
  readonly #feed: Feed;
  readonly #topics: Topics;
  #holders = 0;
  #sampling?: AbortController;
  #publishedMs = -Infinity;
  #closed = false;

  constructor(app: App, timeouts?: Timeouts) {
    super();
    this.#app = app;
    this.#feed = app.get(feed);
    this.#topics = app.get(topics);
    const context: MonitorContext = {
      sink: this.#feed.sink,
      log: app.log,
      onStatus: (card) => this.#announce(card),
      onFound: () => void app.get(deviceRegistry).refresh(),
    };
    const backends = app.get<TelemetryDriver[]>(drivers).flatMap((driver) => driver.telemetry ?? []);
    this.samplers = backends.map((backend) => new Sampler(app.get(backend), context, timeouts));
    this.#feed.on('demand', (wanted) => wanted && this.#sampling && this.#publish());
  }

  samplerOf(service: Service<TelemetryBackend>): Sampler {
    return this.samplers.find(({ backend }) => backend === this.#app.get(service))!;
  }

  /** Resolves once there are readings. The function that it gives passes on the last rows, and lets sampling stop. */
  async sample(): Promise<() => Promise<void>> {
    this.#holders++;
    await Promise.allSettled(this.samplers.map((sampler) => sampler.discover()));
    if (!this.#sampling && !this.#closed) this.#startSampling();
    await this.#collectUntil(() => this.#cards.every(({ warm }) => warm));
    this.#publish();
    let released: Promise<void> | undefined;
    return () => (released ??= this.#release());
  }

  /** The latest of every card. If nothing is sampling, this samples for a moment. */
  async read(): Promise<CardTelemetry[]> {
    const stop = await this.sample();
    const cards = this.latest;
    await stop();
    return cards;
  }

  /** The cards that are known so far. It starts nothing. */
  get latest(): CardTelemetry[] {
    return this.#cards.map((card) => card.snapshot());
  }

  /** Has one driver list its cards again, and says whether there are new ones. */
  async search(sampler: Sampler): Promise<boolean> {
    const found = await sampler.search();
    if (!this.#sampling) await sampler.pause();
    this.#publish();
    return found;
  }

  /** Brings the feed up to the present, outages included. */
  async flush(): Promise<void> {
    await this.#collect();
    for (const card of this.#cards) card.markOutage(true);
  }

  /** Waits for the samples of frequency and energy that cover a `nowNs` time within a `sample()`. */
  reach(timeNs: bigint): Promise<void> {
    return this.#collectUntil(() => this.#cards.every((card) => card.hasSeen(timeNs, ['frequency', 'power'])));
  }

  /** What may have skewed a measurement between two `nowNs` times within a `sample()`. It waits for the next sample. */
  async interference(device: string, startNs: bigint, endNs: bigint): Promise<Interference> {
    const card = this.#cards.find(({ uuid }) => uuid === device);
    if (!card) {
      const none = { missing: { reason: 'unsupported', message: 'The device has no telemetry.' } } as const;
      return { throttled: none, sharedWith: none };
    }
    await this.#collectUntil(() => card.hasSeen(endNs));
    return card.interference(startNs, endNs);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stopSampling();
    await Promise.all(this.samplers.map(({ backend }) => backend.host.close()));
  }

  get #cards(): CardMonitor[] {
    return this.samplers.flatMap(({ cards }) => cards);
  }

  #startSampling(): void {
    this.#sampling = new AbortController();
    for (const sampler of this.samplers) void this.#keepCollecting(sampler, this.#sampling.signal);
  }

  async #keepCollecting(sampler: Sampler, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await sampler.collect().catch((err: unknown) => this.#app.log.error({ err }, 'Collecting telemetry failed'));
      if (this.#feed.wanted && performance.now() - this.#publishedMs > PUBLISH_MS) this.#publish();
      const pauseMs = this.#feed.wanted ? WATCHED_COLLECT_MS : UNWATCHED_COLLECT_MS;
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  async #stopSampling(): Promise<void> {
    this.#sampling?.abort();
    this.#sampling = undefined;
    await Promise.all(this.samplers.map((sampler) => sampler.pause()));
  }

  async #release(): Promise<void> {
    await (--this.#holders === 0 ? this.#stopSampling() : this.flush());
  }

  async #collect(): Promise<void> {
    if (this.#sampling) await Promise.all(this.samplers.map((sampler) => sampler.collect()));
  }

  async #collectUntil(done: () => boolean): Promise<void> {
    await this.#collect();
    while (this.#sampling && !done()) {
      await sleep(WAITING_COLLECT_MS);
      await this.#collect();
    }
  }

  #announce(card: CardMonitor): void {
    if (this.#closed) return;
    // After the rows that came with the change, which the card is still writing.
    queueMicrotask(() => this.#publish());
    this.emit('status', card.snapshot());
  }

  #publish(): void {
    this.#publishedMs = performance.now();
    this.#topics.publish(telemetryTopic, this.latest);
  }
}

export const telemetry: Service<Telemetry> = (app) => new Telemetry(app);
