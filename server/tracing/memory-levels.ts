// How much memory each process holds on each device, as rows that last from one change to the next.
import type { MemoryRows } from '../../shared/api/tracing.ts';
import { remember } from '../../shared/base/remember.ts';
import type { Definitions, Place } from './definitions.ts';

interface Level extends Omit<MemoryRows, 'edgesNs' | 'bytes'> {
  edgesNs: number[];
  /** The last one still holds. */
  bytes: number[];
  /** A process may allocate through both Level Zero and OpenCL. */
  byLog: Map<Definitions, number>;
}

export class MemoryLevels {
  readonly #levels = new Map<string, Level>();
  readonly #onlyDevice?: string;

  constructor(onlyDevice?: string) {
    this.#onlyDevice = onlyDevice;
  }

  set(log: Definitions, place: Place, timeNs: number, bytes: number): void {
    if (place.device !== (this.#onlyDevice ?? place.device)) return;
    const level = remember(this.#levels, `${log.pid} ${place.device} ${place.tile}`, (): Level => {
      return { ...place, process: log.process, edgesNs: [], bytes: [], byLog: new Map() };
    });
    const change = bytes - (level.byLog.get(log) ?? 0);
    level.byLog.set(log, bytes);
    level.edgesNs.push(Math.max(timeNs, (level.edgesNs.at(-1) ?? -Infinity) + 1));
    level.bytes.push((level.bytes.at(-1) ?? 0) + change);
  }

  /** A process's memory goes with it. */
  end(log: Definitions, timeNs: number): void {
    for (const { byLog, device, tile, deviceName, provenance } of this.#levels.values())
      if (byLog.get(log)) this.set(log, { device, tile, deviceName, provenance }, timeNs, 0);
  }

  /** The rows that are over. With `untilNs`, up to which nothing else has changed, also those that go on. */
  take(untilNs = -Infinity): MemoryRows[] {
    return [...this.#levels.values()].flatMap((level) => {
      const { byLog, edgesNs, bytes, ...owner } = level;
      const held = bytes.at(-1)!;
      if (held > 0 && untilNs > edgesNs.at(-1)!) [edgesNs[edgesNs.length], bytes[bytes.length]] = [untilNs, held];
      if (edgesNs.length < 2) return [];
      [level.edgesNs, level.bytes] = [edgesNs.slice(-1), [held]];
      return { ...owner, edgesNs: Float64Array.from(edgesNs), bytes: Float64Array.from(bytes.slice(0, -1)) };
    });
  }
}
