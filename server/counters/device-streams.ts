import { demandsOf, type Claim } from './claim.ts';
import { SharedStream, type StreamContext } from './shared-stream.ts';

/** Keeps one device's streamers in step with the claims. Calls must not overlap. */
export class DeviceStreams {
  readonly #streams = new Map<string, SharedStream>();
  readonly #context: StreamContext;
  #paused = false;

  constructor(context: StreamContext) {
    this.#context = context;
  }

  get streams(): SharedStream[] {
    return [...this.#streams.values()];
  }

  /** Whether a stream that should run has yet to be started. */
  get unsettled(): boolean {
    return !this.#paused && this.streams.some((stream) => !stream.isRunning);
  }

  streamsOf({ groups }: Claim): SharedStream[] {
    return this.streams.filter(({ demand }) =>
      groups.some(({ tile, name }) => tile === demand.tile && name === demand.group),
    );
  }

  /** Starts all that it can, unless they are to be closed for something, and gives the errors of those that it could not. */
  async settle(claims: Claim[], pausedFor?: string): Promise<Map<SharedStream, unknown>> {
    await this.#follow(claims);
    const failures = new Map<SharedStream, unknown>();
    this.#paused = pausedFor !== undefined;
    if (this.#paused)
      await Promise.all(this.streams.map((stream) => stream.interrupt('paused', `Paused for ${pausedFor}`)));
    else for (const stream of this.streams) await stream.run().catch((error: unknown) => failures.set(stream, error));
    return failures;
  }

  async #follow(claims: Claim[]): Promise<void> {
    const demands = demandsOf(claims);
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
}
