import { tableId, type Table } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';

interface Row {
  startNs: bigint;
  endNs: bigint;
  values: number[];
}

/** Launches come from several queues and processes, so a row waits this long for any that ended before it. */
const HOLD_NS = 5_000_000_000n;

/** The counters of single launches as a table of the timeline, each row lasting as long as its launch. */
export class QueryTable {
  readonly #table: Table;
  readonly #sink: Sink;
  #held: Row[] = [];
  #reachedNs?: bigint;

  constructor(table: Table, sink: Sink) {
    this.#table = table;
    this.#sink = sink;
  }

  add(row: Row): void {
    if (row.endNs >= (this.#reachedNs ?? 0n)) return void this.#held.push(row);
    const { device, tile, group, kind } = this.#table;
    const message = 'A launch’s counters came too late to be put in order';
    const { startNs, endNs } = row;
    this.#sink.gap({ device, tile, group, kind, startNs, endNs, reason: 'dropped', message, lostRows: 1 });
  }

  /** Passes on the rows that have waited long enough for a launch that ended at `newestNs`, or else all. */
  release(newestNs?: bigint): void {
    this.#held.sort((a, b) => Number(a.endNs - b.endNs));
    const last = this.#held.findLastIndex(({ endNs }) => newestNs === undefined || endNs + HOLD_NS < newestNs);
    const rows = this.#held.splice(0, last + 1);
    if (rows.length === 0) return;
    if (this.#reachedNs === undefined) this.#sink.declare(this.#table);
    this.#reachedNs = rows[last].endNs;
    const baseNs = rows[0].startNs;
    this.#sink.append({
      table: tableId(this.#table),
      baseNs,
      endNs: Float64Array.from(rows, ({ endNs }) => Number(endNs - baseNs)),
      durationNs: Float64Array.from(rows, ({ startNs, endNs }) => Number(endNs - startNs)),
      columns: this.#table.columns.map((_, at) => Float64Array.from(rows, ({ values }) => values[at] ?? NaN)),
    });
  }
}
