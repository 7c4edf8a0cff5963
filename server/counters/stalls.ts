import type { StallTable } from '../../shared/counters/stalls.ts';
import type { Device } from '../../shared/model/device.ts';
import { provenanceOf } from '../../shared/model/reading.ts';
import type { ColumnData, Table } from '../../shared/model/series.ts';
import { sum } from '../../shared/base/numbers.ts';
import type { Service } from '../app/app.ts';

/** Instructions are aligned to 8 bytes, so the hardware leaves out an address' low three bits. */
const BYTES_PER_ADDRESS = 8;
/** On one tile. Samples at further addresses count as dropped. */
const MAX_ADDRESSES = 250_000;

interface Tally {
  device: string;
  tile: number | null;
  reasons: string[];
  counts: Map<number, number[]>;
  dropped: boolean;
}

const added = (a: number[] | undefined, b: number[]): number[] => b.map((count, at) => count + (a?.[at] ?? 0));

/** EU stall samples, merged by instruction address. */
export class Stalls {
  /** Other tables that get the same samples, and that clearing this one leaves alone. */
  readonly followers = new Set<Stalls>();
  #tallies: Tally[] = [];

  add(table: Table, samples: { addresses: ColumnData; counts: ColumnData[] }, dropped: boolean): void {
    for (const follower of this.followers) follower.add(table, samples, dropped);
    const tally = this.#tallyOf(table);
    tally.dropped ||= dropped;
    samples.addresses.forEach((field, row) => {
      const address = Number(field) * BYTES_PER_ADDRESS;
      const counts = samples.counts.map((column) => Number(column[row]));
      if (tally.counts.size >= MAX_ADDRESSES && !tally.counts.has(address)) tally.dropped = true;
      else tally.counts.set(address, added(tally.counts.get(address), counts));
    });
  }

  /** With no tile, the sum of the device's. */
  table(device: Device, tile: number | null, limit: number): StallTable {
    const tallies = this.#tallies.filter(
      (tally) => tally.device === device.uuid && (tile === null || (tally.tile ?? 0) === tile),
    );
    const merged = new Map<number, number[]>();
    for (const { counts } of tallies) {
      for (const [address, own] of counts) merged.set(address, added(merged.get(address), own));
    }
    const reasons = tallies.at(0)?.reasons ?? [];
    const rows = [...merged].map(([address, counts]) => ({ address, counts, total: sum(counts) }));
    return {
      device: device.uuid,
      tile,
      provenance: provenanceOf(device),
      reasons,
      rows: rows
        .sort((a, b) => b.total - a.total || a.address - b.address)
        .slice(0, limit)
        .map((row) => ({ ...row, address: `0x${row.address.toString(16)}` })),
      addresses: rows.length,
      totals: reasons.map((_, reason) => sum(rows.map(({ counts }) => counts[reason]))),
      dropped: tallies.some(({ dropped }) => dropped),
    };
  }

  clear(device: Device): void {
    this.#tallies = this.#tallies.filter((tally) => tally.device !== device.uuid);
  }

  #tallyOf({ device, tile, columns }: Table): Tally {
    const known = this.#tallies.find((tally) => tally.device === device && tally.tile === tile);
    if (known) return known;
    const tally: Tally = { device, tile, reasons: columns.map(({ name }) => name), counts: new Map(), dropped: false };
    this.#tallies.push(tally);
    return tally;
  }
}

export const stalls: Service<Stalls> = () => new Stalls();
