import type { Column, Table } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';
import { isQuantity, quantities, seriesName, type Quantity } from '../../shared/telemetry/quantities.ts';
import { sourceDescriptions } from '../../shared/telemetry/text.ts';
import { throttleFlags } from '../../shared/telemetry/throttle.ts';
import { appendRows, numberOrNaN } from './batches.ts';
import type { Row } from './channel.ts';
import type { RawSensor } from './raw.ts';
import { readingOf } from './reasons.ts';

interface Source {
  column: Column;
  /** To be called once for each row, in order. */
  read: (row: Row) => number;
  shown: boolean;
}

function sourceOf(sensor: RawSensor, position: number, quantity: Quantity): Source {
  const { unit, series } = quantities[quantity];
  const column: Column = { name: seriesName(sensor.name, quantity), unit, type: 'f64', aggregation: 'mean' };
  const source = sensor.sources?.[quantity];
  if (source) column.description = sourceDescriptions[source];
  const gauge = (row: Row): number => numberOrNaN(row.sensors[position][quantity]);
  if (series === 'gauge') return { column, read: gauge, shown: false };
  if (series === 'flags') {
    return { column: { ...column, aggregation: 'or', flags: [...throttleFlags] }, read: gauge, shown: false };
  }
  // What a total gained over a dropped sample goes to the next row, so that a range still adds up.
  let carried = NaN;
  const increase = (row: Row): number => {
    const before =
      row.lostSinceNs === undefined && !Number.isNaN(carried) ? carried : numberOrNaN(row.before[position][quantity]);
    carried = readingOf(row.sensors[position][quantity]).missing?.reason === 'dropped' ? before : NaN;
    const step = gauge(row) - before;
    return step >= 0 ? step : NaN;
  };
  return { column: { ...column, aggregation: 'sum' }, read: increase, shown: false };
}

/** Writes a channel's rows as a table. A series appears with its first value, so one that never has any adds no track. */
export class TableWriter {
  readonly #sink: Sink;
  readonly #table: Omit<Table, 'columns'>;
  readonly #sources: Source[];

  constructor(sink: Sink, table: Omit<Table, 'columns'>, sensors: RawSensor[]) {
    this.#sink = sink;
    this.#table = table;
    this.#sources = sensors.flatMap((sensor, position) =>
      sensor.fields
        .filter(isQuantity)
        .filter((quantity) => quantities[quantity].series)
        .map((quantity) => sourceOf(sensor, position, quantity)),
    );
  }

  write(rows: Row[]): void {
    const columns: number[][] = [];
    let hasNewSeries = false;
    for (const source of this.#sources) {
      const values = rows.map(source.read);
      if (!source.shown && !values.every(Number.isNaN)) source.shown = hasNewSeries = true;
      if (source.shown) columns.push(values);
    }
    if (hasNewSeries) {
      const shown = this.#sources.filter((source) => source.shown);
      this.#sink.declare({ ...this.#table, columns: shown.map(({ column }) => column) });
    }
    if (columns.length > 0) appendRows(this.#sink, this.#table, rows, columns);
  }
}
