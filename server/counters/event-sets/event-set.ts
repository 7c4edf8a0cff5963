import { randomUUID } from 'node:crypto';
import type { EventSetInfo, EventSetReading } from '../../../shared/api/event-sets.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { metricLimits } from '../../../shared/base/limits.ts';
import { deliver, forwardingSink, keepable, type SinkMessage } from '../../../shared/model/sink.ts';
import type { App } from '../../app/app.ts';
import { nowNs } from '../../system/clock.ts';
import { feed } from '../../live/feed.ts';
import { onePass } from '../admission.ts';
import { catalogues } from '../catalogues.ts';
import { counters, type Subscription } from '../counters.ts';
import { Stalls, stalls } from '../stalls.ts';
import { sourcesOf } from './sources.ts';
import { Tally, type Source } from './tally.ts';

export interface EventSetOptions {
  owner: string;
  device?: string;
  periodNs: number;
  idleSeconds: number;
}

/** One stretch of counting. It stays readable after it has stopped. */
interface Run {
  sources: Source[];
  tally: Tally;
  stalls: Stalls;
  zeroedNs: bigint;
  stoppedNs?: bigint;
  grantedPeriodNs: number | null;
  endedBecause?: string;
}

/** Events that are counted together, with PAPI's life cycle. Its calls must not overlap. */
export class EventSet {
  readonly id = randomUUID();
  readonly #app: App;
  readonly #options: EventSetOptions;
  #events: string[] = [];
  #run?: Run;
  #counting?: { subscription: Subscription; stopListening: () => void };

  constructor(app: App, options: EventSetOptions) {
    this.#app = app;
    this.#options = options;
  }

  info(): EventSetInfo {
    const { owner, periodNs, idleSeconds } = this.#options;
    const state = this.#counting ? 'running' : 'stopped';
    return { id: this.id, owner, state, events: this.#events, requestedPeriodNs: periodNs, idleSeconds };
  }

  async add(added: string[]): Promise<EventSetInfo> {
    if (this.#counting) throw new ZescopeError('conflict', 'The event set is running. Stop it before adding events.');
    const events = [...new Set([...this.#events, ...added])];
    if (events.length > metricLimits.events) {
      throw new ZescopeError('limit', `An event set is limited to ${metricLimits.events} events.`);
    }
    onePass(events, await this.#app.get(catalogues).scopeOf({ events, device: this.#options.device }));
    this.#events = events;
    return this.info();
  }

  async start(): Promise<EventSetInfo> {
    if (this.#counting) throw new ZescopeError('conflict', 'The event set is already running.');
    if (this.#events.length === 0) throw new ZescopeError('input', 'The event set has no events to count.');
    const request = { ...this.#options, events: this.#events, purpose: 'an event set' };
    const scope = await this.#app.get(catalogues).scopeOf(request);

    // Rows can come before it is known which tables matter, so they wait here.
    const early: SinkMessage[] = [];
    let receive = (message: SinkMessage): void => void early.push(keepable(message));
    const unsubscribe = this.#app.get(feed).subscribe(forwardingSink((message) => receive(message)));
    const ownStalls = new Stalls();
    const { followers } = this.#app.get(stalls);
    followers.add(ownStalls);
    const stopListening = (): void => {
      unsubscribe();
      followers.delete(ownStalls);
    };
    const zeroedNs = nowNs();
    try {
      const subscription = await this.#app.get(counters).subscribe(request);
      const sources = sourcesOf(this.#events, scope, subscription);
      const run: Run = {
        sources,
        tally: this.#newTally(sources, zeroedNs),
        stalls: ownStalls,
        zeroedNs,
        grantedPeriodNs: null,
      };
      receive = (message) => deliver(run.tally, message);
      early.splice(0).forEach(receive);
      this.#run = run;
      this.#counting = { subscription, stopListening };
    } catch (error) {
      stopListening();
      throw error;
    }
    return this.info();
  }

  async read(): Promise<EventSetReading> {
    await this.#catchUp();
    return this.#reading();
  }

  /** The EU stall samples since it was started. */
  async stalls(): Promise<Stalls> {
    await this.#catchUp();
    return this.#started().stalls;
  }

  async reset(): Promise<EventSetReading> {
    await this.#catchUp();
    const reading = this.#reading();
    const run = this.#started();
    // Every row that is not in that reading belongs to the next.
    run.tally = this.#newTally(run.sources, run.tally.sinceNs);
    run.zeroedNs = run.stoppedNs ?? nowNs();
    return reading;
  }

  /** Stopping a stopped set gives its totals again. */
  async stop(because?: string): Promise<EventSetReading> {
    await this.#catchUp();
    await this.#release(because);
    return this.#reading();
  }

  async #catchUp(): Promise<void> {
    const subscription = this.#counting?.subscription;
    if (!subscription) return;
    await subscription.flush();
    const streams = subscription.streams();
    if (streams.length === 0) return this.#release('Its lease on the counters was ended.');
    this.#started().grantedPeriodNs = streams[0].grantedPeriodNs;
  }

  async #release(because?: string): Promise<void> {
    if (!this.#counting) return;
    const { subscription, stopListening } = this.#counting;
    this.#counting = undefined;
    await subscription.release().finally(stopListening);
    Object.assign(this.#started(), { stoppedNs: nowNs(), endedBecause: because });
  }

  #started(): Run {
    if (!this.#run) throw new ZescopeError('conflict', 'The event set has not been started.');
    return this.#run;
  }

  #reading(): EventSetReading {
    const { tally, zeroedNs, stoppedNs = nowNs(), grantedPeriodNs, endedBecause } = this.#started();
    const elapsedNs = Number(stoppedNs - zeroedNs);
    return {
      ...this.info(),
      values: tally.values(),
      elapsedNs,
      grantedPeriodNs,
      gaps: { ...tally.gaps },
      endedBecause,
    };
  }

  #newTally(sources: Source[], sinceNs: bigint): Tally {
    return new Tally(sources, (id) => this.#app.get(feed).table(id), sinceNs);
  }
}
