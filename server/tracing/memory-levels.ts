// How much memory each process holds on each device, as rows that last from one change to the next.
import type { MemoryRows } from '../../shared/api/tracing.ts';
import { remember } from '../../shared/base/remember.ts';
import type { Definitions, Place } from './definitions.ts';

interface Level extends Omit<MemoryRows, 'edgesNs' | 'bytes'> {
  edgesNs: number[];
  /** The last one still holds. */
  bytes: number[];
  /** A process may allocate through both Level Zero and OpenCL, and on several OpenCL devices that are one CPU. */
  byPlace: Map<Place, number>;
}

const keyOf = ({ pid }: Definitions, { device, tile }: Place): string => `${pid} ${device} ${tile}`;

export class MemoryLevels {
  readonly #levels = new Map<string, Level>();
  readonly #onlyDevice?: string;

  constructor(onlyDevice?: string) {
    this.#onlyDevice = onlyDevice;
  }

  set(log: Definitions, place: Place, timeNs: number, bytes: number): void {
    if (place.device !== (this.#onlyDevice ?? place.device)) return;
    const level = remember(this.#levels, keyOf(log, place), (): Level => {
      return { ...place, process: log.process, edgesNs: [], bytes: [], byPlace: new Map() };
    });
    const change = bytes - (level.byPlace.get(place) ?? 0);
    level.byPlace.set(place, bytes);
    level.edgesNs.push(Math.max(timeNs, (level.edgesNs.at(-1) ?? -Infinity) + 1));
    level.bytes.push((level.bytes.at(-1) ?? 0) + change);
  }

  /** A process's memory goes with it. */
  end(log: Definitions, timeNs: number): void {
    for (const place of log.devices.values())
      if (this.#levels.get(keyOf(log, place))?.byPlace.get(place)) this.set(log, place, timeNs, 0);
  }

  /** The rows that are over. With `untilNs`, up to which nothing else has changed, also those that go on. */
  take(untilNs = -Infinity): MemoryRows[] {
    return [...this.#levels.values()].flatMap((level) => {
      const { byPlace, edgesNs, bytes, ...owner } = level;
      const held = bytes.at(-1)!;
      if (held > 0 && untilNs > edgesNs.at(-1)!) [edgesNs[edgesNs.length], bytes[bytes.length]] = [untilNs, held];
      if (edgesNs.length < 2) return [];
      [level.edgesNs, level.bytes] = [edgesNs.slice(-1), [held]];
      return { ...owner, edgesNs: Float64Array.from(edgesNs), bytes: Float64Array.from(bytes.slice(0, -1)) };
    });
  }
}
