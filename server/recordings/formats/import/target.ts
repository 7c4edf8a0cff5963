import { importLimits } from '../../../../shared/base/limits.ts';
import { arrayOfType, seriesId, tableId } from '../../../../shared/model/series.ts';
import type { Column, ColumnData, Table } from '../../../../shared/model/series.ts';
import type { Gap, Span } from '../../../../shared/model/sink.ts';
import type { Sheet, SheetRow } from '../../../../shared/recordings/sheet.ts';
import type { ThreadTable } from '../../../../shared/threads/table.ts';
import type { Contents } from '../contents.ts';
import { refuseAbove } from '../limits.ts';
import { Warnings } from '../warnings.ts';

const ROWS_PER_BATCH = 4096;
const MAX_PENDING_VALUES = 2 ** 20;
/** Times are doubles until they leave here. This is over 100 years. */
const LATEST_NS = 2 ** 62;

export type Value = number | bigint;

interface Pending {
  table: Table;
  endNs: number[];
  durationNs: number[];
  rows: Value[][];
  lastEndNs: number;
  /** Added to the file's times, after they have gone backwards. */
  shiftNs: number;
}

const onClock = <Timed extends { startNs: number; endNs: number }>(
  timed: Timed,
): Omit<Timed, 'startNs' | 'endNs'> & { startNs: bigint; endNs: bigint } => ({
  ...timed,
  startNs: BigInt(Math.round(timed.startNs)),
  endNs: BigInt(Math.round(timed.endNs)),
});

function columnOf(rows: Value[][], index: number, { type }: Column): ColumnData {
  if (type === 'u64') return BigUint64Array.from(rows, (row) => BigInt(row[index]));
  const column = new arrayOfType[type](rows.length);
  for (let row = 0; row < rows.length; row++) column[row] = Number(rows[row][index]);
  return column;
}

/** What importers write to, a row at a time, in nanoseconds from an origin of their choice. */
export class ImportTarget {
  readonly warnings = new Warnings();
  /** How many rows, spans and threads it has taken. */
  count = 0;
  readonly #contents: Contents;
  readonly #tables = new Map<string, Pending>();
  readonly #series = new Set<string>();
  #pendingValues = 0;
  #started = false;

  constructor(contents: Contents) {
    this.#contents = contents;
  }

  /** Gives the calendar time of the origin. It counts only before anything else is written. */
  start(wallNs: bigint | null = null): void {
    if (!this.#started) this.#contents.segment({ clockNs: 0n, wallNs });
    this.#started = true;
  }

  /** Declares a table, or changes its columns. Returns where its rows go. */
  table(table: Table): (endNs: number, durationNs: number, values: Value[]) => void {
    this.start();
    this.#countSeries(table);
    const id = tableId(table);
    const pending = this.#tables.get(id) ?? {
      table,
      endNs: [],
      durationNs: [],
      rows: [],
      lastEndNs: -Infinity,
      shiftNs: 0,
    };
    this.#tables.set(id, pending);
    const declare = (): void => {
      this.#flush(pending);
      pending.table = table;
      this.#contents.declare(table);
    };
    declare();
    return (endNs, durationNs, values) => {
      if (pending.table !== table) declare();
      if (this.#isTimed(endNs - durationNs, endNs)) this.#addRow(pending, endNs, durationNs, values);
    };
  }

  span(span: Span<number>): void {
    this.start();
    if (!this.#isTimed(span.startNs, span.endNs)) return;
    this.count++;
    this.#contents.span(onClock(span));
  }

  gap(gap: Gap<number>): void {
    this.start();
    if (this.#isTimed(gap.startNs, gap.endNs)) this.#contents.gap(onClock(gap));
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    this.#countSeries(sheet);
    const add = this.#contents.sheet(sheet);
    return (row) => {
      this.count++;
      add(row);
    };
  }

  threads(table: ThreadTable): void {
    this.count += table.start.length;
    this.#contents.threads(table);
  }

  flush(): void {
    for (const pending of this.#tables.values()) this.#flush(pending);
  }

  #countSeries(table: Table | Sheet): void {
    for (const { name } of table.columns) this.#series.add(seriesId(table, name));
    refuseAbove(this.#series.size, importLimits.series, 'series');
  }

  #isTimed(startNs: number, endNs: number): boolean {
    if (startNs <= endNs && startNs > -LATEST_NS && endNs < LATEST_NS) return true;
    this.warnings.add('time', 'An entry was left out, as its time is missing or it ends before it starts.');
    return false;
  }

  #addRow(pending: Pending, endNs: number, durationNs: number, values: Value[]): void {
    if (endNs + pending.shiftNs < pending.lastEndNs) {
      pending.shiftNs = pending.lastEndNs + durationNs - endNs;
      this.warnings.add(
        'backwards',
        'Time goes backwards in the file. What follows was placed after what came before.',
      );
    }
    pending.lastEndNs = endNs + pending.shiftNs;
    pending.endNs.push(pending.lastEndNs);
    pending.durationNs.push(durationNs);
    pending.rows.push(values);
    this.count++;
    this.#pendingValues += values.length;
    if (pending.rows.length >= ROWS_PER_BATCH) this.#flush(pending);
    if (this.#pendingValues >= MAX_PENDING_VALUES) this.flush();
  }

  #flush(pending: Pending): void {
    if (pending.rows.length === 0) return;
    const rows = pending.rows.splice(0);
    this.#pendingValues -= rows.length * rows[0].length;
    this.#contents.append({
      table: tableId(pending.table),
      baseNs: 0n,
      endNs: Float64Array.from(pending.endNs.splice(0)),
      durationNs: Float64Array.from(pending.durationNs.splice(0)),
      columns: pending.table.columns.map((column, index) => columnOf(rows, index, column)),
    });
  }
}
