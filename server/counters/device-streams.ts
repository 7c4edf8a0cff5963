import { listed } from '../../shared/base/words.ts';
import type { Arbiter, Lease } from '../devices/arbiter.ts';
import { demandsOf, type Claim } from './claim.ts';
import { SharedStream, type StreamContext } from './shared-stream.ts';

/** Keeps one device's streamers, and its lease on the counters, in step with the claims. Calls must not overlap. */
export class DeviceStreams {
  claims: Claim[] = [];
  /** What the streamers are closed for, such as queries. */
  readonly pauses = new Set<{ purpose: string }>();
  readonly #streams = new Map<string, SharedStream>();
  readonly #context: StreamContext;
  readonly #arbiter: Arbiter;
  #lease?: Lease;

  constructor(context: StreamContext, arbiter: Arbiter) {
    this.#context = context;
    this.#arbiter = arbiter;
  }

  get streams(): SharedStream[] {
    return [...this.#streams.values()];
  }

  /** Whether a stream that should run has yet to be started. */
  get unsettled(): boolean {
    return this.pauses.size === 0 && this.streams.some((stream) => !stream.isRunning);
  }

  streamsOf({ groups }: Claim): SharedStream[] {
    return this.streams.filter(({ demand }) =>
      groups.some(({ tile, name }) => tile === demand.tile && name === demand.group),
    );
  }

  /** Starts all that it can, and gives the errors of the streams that it could not. */
  async settle(): Promise<Map<SharedStream, unknown>> {
    await this.#followClaims();
    const failures = new Map<SharedStream, unknown>();
    const [pause] = this.pauses;
    if (pause)
      await Promise.all(this.streams.map((stream) => stream.interrupt('paused', `Paused for ${pause.purpose}`)));

    this.#lease?.release();
    if (pause || this.#streams.size === 0) return failures;
    try {
      this.#lease = this.#takeLease();
    } catch (error) {
      return new Map(this.streams.map((stream) => [stream, error]));
    }
    for (const stream of this.streams) await stream.run().catch((error: unknown) => failures.set(stream, error));
    return failures;
  }

  async #followClaims(): Promise<void> {
    const demands = demandsOf(this.claims);
    const unwanted = [...this.#streams].filter(([key]) => !demands.has(key));
    // All at once: in turn, each would wait behind the rows that the others go on making.
    await Promise.all(unwanted.map(([, stream]) => stream.stop()));
    for (const [key] of unwanted) this.#streams.delete(key);
    for (const [key, demand] of demands) {
      const stream = this.#streams.get(key) ?? new SharedStream(demand, this.#context);
      stream.demand = demand;
      this.#streams.set(key, stream);
    }
  }

  #takeLease(): Lease {
    const demands = this.streams.map(({ demand }) => demand);
    const owners = new Set(demands.flatMap(({ holders }) => holders.map(({ owner }) => owner)));
    return this.#arbiter.take({
      device: this.#context.device.uuid,
      resource: 'counters',
      joint: true,
      owner: listed([...owners]),
      purpose: `streaming ${listed([...new Set(demands.map(({ group }) => group))])}`,
    });
  }
}
