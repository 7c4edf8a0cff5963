import type { CounterStop } from '../../shared/api/metrics.ts';

/** Where the counters were taken from someone, or from everyone, who has not asked for them since. */
export class Stops {
  #stops: CounterStop[] = [];

  list(): CounterStop[] {
    return this.#stops;
  }

  isReleased(device: string): boolean {
    return this.#stops.some((stop) => stop.device === device && stop.owner === null);
  }

  add(devices: string[], owner: string | null, message: string): void {
    const others = this.#stops.filter((stop) => !devices.includes(stop.device) || stop.owner !== owner);
    this.#stops = [...others, ...devices.map((device) => ({ device, owner, message }))];
  }

  /** Someone asked on purpose, which ends both their own stop and everyone's. */
  lift(devices: string[], asker: string): void {
    this.#stops = this.#stops.filter(({ device, owner }) => !devices.includes(device) || (owner ?? asker) !== asker);
  }
}
