import type { Database } from 'better-sqlite3';
import type { Segment } from '../../shared/model/sink.ts';
import { damaged } from '../system/damaged-file.ts';

/** Nanoseconds since 1970 at the axis' zero, or null when the data has no calendar time. */
export function readWallOrigin(db: Database): bigint | null {
  const query =
    'SELECT axis_ns AS axisNs, wall_ns AS wallNs FROM segments WHERE wall_ns IS NOT NULL ORDER BY id LIMIT 1';
  const first = db.prepare(query).get() as { axisNs: number; wallNs: string } | undefined;
  try {
    return first ? BigInt(first.wallNs) - BigInt(Math.round(first.axisNs)) : null;
  } catch {
    throw damaged('its calendar time cannot be read');
  }
}

/** Places a source's clock on a timeline's axis, which starts near zero so that a double holds its nanoseconds. */
export class Axis {
  /** The source's clock at the axis' zero. */
  #zeroNs?: bigint;

  constructor(
    public wallOriginNs: bigint | null,
    zeroNs?: bigint,
  ) {
    this.#zeroNs = zeroNs;
  }

  /** A later segment is placed by its wall time, which leaves room for the time that the source's clock missed. */
  enter({ clockNs, wallNs }: Segment): void {
    if (wallNs !== null && this.wallOriginNs !== null) this.#zeroNs = clockNs - (wallNs - this.wallOriginNs);
    this.#zeroNs ??= clockNs;
    if (wallNs !== null) this.wallOriginNs ??= wallNs - (clockNs - this.#zeroNs);
  }

  place(clockNs: bigint): number {
    return Number(clockNs - (this.#zeroNs ??= clockNs));
  }

  placeInterval<Timed extends { startNs: bigint; endNs: bigint }>(
    timed: Timed,
  ): Omit<Timed, 'startNs' | 'endNs'> & { startNs: number; endNs: number } {
    return { ...timed, startNs: this.place(timed.startNs), endNs: this.place(timed.endNs) };
  }
}

export function writeSegment(db: Database, { clockNs, wallNs }: Segment, axisNs: number): void {
  const insert = db.prepare('INSERT INTO segments (axis_ns, clock_ns, wall_ns) VALUES (?, ?, ?)');
  insert.run(axisNs, String(clockNs), wallNs === null ? null : String(wallNs));
}
