import { importLimits } from '../../../../shared/base/limits.ts';
import { seriesId, tableId, type Table } from '../../../../shared/model/series.ts';
import { spansTo, type Gap, type Span, type SpanType } from '../../../../shared/model/sink.ts';
import { SpanBatcher } from '../../../../shared/model/span-batch.ts';
import type { TimeRange } from '../../../../shared/model/timeline.ts';
import type { Sheet, SheetRow } from '../../../../shared/recordings/sheet.ts';
import type { ThreadTable } from '../../../../shared/threads/table.ts';
import type { Contents } from '../contents.ts';
import { refuseAbove } from '../limits.ts';
import { Warnings, excerpt } from '../warnings.ts';
import { RowBuffer, type Value } from './row-buffer.ts';

/** With the limit on series, it bounds the memory of rows. */
const ROWS_PER_BATCH = 500;
/** Times are doubles until they leave here. This is over 100 years. */
const LATEST_NS = 2 ** 62;

/** A failed read, a wrapped counter or a decimal point that a spreadsheet moved gives a number that no GPU reaches. */
const POSSIBLE = new Map([
  ['W', [0, 20_000]],
  ['°C', [-200, 250]],
  ['MHz', [0, 60_000]],
  ['%', [0, 1000]],
]);

interface Pending {
  table: Table;
  rows: RowBuffer;
  lastEndNs: number;
  /** Added to the file's times, after they have gone backwards. */
  shiftNs: number;
}

/** What importers write to, a row at a time, in nanoseconds from an origin of their choice. */
export class ImportTarget {
  readonly warnings = new Warnings();
  /** How many rows, spans and threads it has taken. */
  count = 0;
  /** On the importer's clock. Unless it is set, it is the start of the first thing that is written. */
  zeroNs?: number;
  /** On that clock too: the start of the earliest thing that was written. */
  earliestNs = Infinity;
  readonly #contents: Contents;
  readonly #spans: SpanBatcher;
  readonly #tables = new Map<string, Pending>();
  readonly #series = new Set<string>();
  #wallNs: bigint | null = null;
  #started = false;

  constructor(contents: Contents) {
    this.#contents = contents;
    this.#spans = new SpanBatcher(0n, spansTo(contents));
  }

  /** Gives the calendar time of the importer's origin. It counts only before anything timed is written. */
  start(wallNs: bigint | null): void {
    this.#wallNs ??= wallNs;
  }

  /** Declares a table, or changes its columns. Returns where its rows go. */
  table(table: Table): (endNs: number, durationNs: number, values: Value[]) => void {
    this.#countSeries(table);
    const dropImpossible = this.#checkOf(table);
    const id = tableId(table);
    const pending = this.#tables.get(id) ?? { table, rows: new RowBuffer(table), lastEndNs: -Infinity, shiftNs: 0 };
    this.#tables.set(id, pending);
    const declare = (): void => {
      this.#flush(pending);
      [pending.table, pending.rows] = [table, new RowBuffer(table)];
      this.#contents.declare(table);
    };
    declare();
    return (endNs, durationNs, values) => {
      if (pending.table !== table) declare();
      dropImpossible(values);
      if (this.#isTimed(endNs - durationNs, endNs)) this.#addRow(pending, endNs - this.zeroNs!, durationNs, values);
    };
  }

  span(span: Span<number>): void {
    if (!this.#isTimed(span.startNs, span.endNs)) return;
    this.count++;
    this.#contents.span(this.#onAxis(span));
  }

  /** For a file that has many spans of few types. */
  typedSpan(
    type: SpanType,
    startNs: number,
    endNs: number,
    correlation: number | undefined,
    numbers: Float64Array,
  ): void {
    if (!this.#isTimed(startNs, endNs)) return;
    this.count++;
    this.#spans.add(type, startNs - this.zeroNs!, endNs - this.zeroNs!, correlation, numbers);
  }

  gap(gap: Gap<number>): void {
    if (this.#isTimed(gap.startNs, gap.endNs)) this.#contents.gap(this.#onAxis(gap));
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    this.#countSeries(sheet);
    const add = this.#contents.sheet(sheet);
    const dropImpossible = this.#checkOf(sheet);
    return (row) => {
      dropImpossible(row.values);
      this.count++;
      add(row);
    };
  }

  threads(table: ThreadTable): void {
    this.count += table.start.length;
    this.#contents.threads(table);
  }

  flush(): void {
    this.#spans.flush();
    for (const pending of this.#tables.values()) this.#flush(pending);
  }

  #countSeries(table: Table | Sheet): void {
    for (const { name } of table.columns) this.#series.add(seriesId(table, name));
    refuseAbove(this.#series.size, importLimits.series, 'series');
  }

  #checkOf({ provenance, columns }: Table | Sheet): (values: Value[]) => void {
    const checked = columns.flatMap(({ name, unit, type }, at) => {
      const possible = provenance === 'imported' && type === 'f64' && POSSIBLE.get(unit);
      return possible ? { name, unit, at, possible } : [];
    });
    return (values) => {
      for (const { name, unit, at, possible } of checked) {
        if (!(values[at] < possible[0] || values[at] > possible[1])) continue;
        const found = `${values[at]} ${unit} for ${excerpt(name)}`;
        this.warnings.add('impossible', `The file has ${found}, which is impossible and counts as missing.`);
        values[at] = NaN;
      }
    };
  }

  #onAxis<Timed extends TimeRange>(timed: Timed): Omit<Timed, keyof TimeRange> & Record<keyof TimeRange, bigint> {
    const place = (ns: number): bigint => BigInt(Math.round(ns - this.zeroNs!));
    return { ...timed, startNs: place(timed.startNs), endNs: place(timed.endNs) };
  }

  #begin(startNs: number): void {
    this.#started = true;
    this.zeroNs ??= Math.round(startNs);
    this.#contents.segment({ clockNs: 0n, wallNs: this.#wallNs && this.#wallNs + BigInt(this.zeroNs) });
  }

  #isTimed(startNs: number, endNs: number): boolean {
    if (startNs <= endNs && startNs > -LATEST_NS && endNs < LATEST_NS) {
      if (!this.#started) this.#begin(startNs);
      this.earliestNs = Math.min(this.earliestNs, startNs);
      return true;
    }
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
    pending.rows.add(pending.lastEndNs, durationNs, values);
    this.count++;
    if (pending.rows.length >= ROWS_PER_BATCH) this.#flush(pending);
  }

  #flush({ rows }: Pending): void {
    if (rows.length > 0) this.#contents.append(rows.take());
  }
}
