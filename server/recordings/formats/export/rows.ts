// A recording as one flat table, for CSV and Parquet.
import { tableId, type Column, type Table } from '../../../../shared/model/series.ts';
import type { Sheet } from '../../../../shared/recordings/sheet.ts';
import type { ThreadTable } from '../../../../shared/threads/table.ts';
import { derivedColumns, type DerivedColumn } from '../../../../shared/verdict/counters/derived-columns.ts';
import type { Contents } from '../contents.ts';
import { DERIVED_RECORD, RANK_UNIT, ownColumns, type OwnColumn } from '../own-table.ts';
import { STITCHED_COLUMNS, threadColumnNames, threadColumns } from '../thread-columns.ts';

/** Null and NaN are missing. */
export type Cell = string | number | bigint | null;
export type CellKind = 'text' | 'number' | 'integer' | 'unsigned';

/** `cells` is lent. With `varying`, the same array will come again, changed only at those ascending positions. */
type RowVisitor = (cells: Cell[], varying?: number[]) => void;

export interface FlatTable {
  columns: { name: string; kind: CellKind }[];
  forEachRow: (visit: RowVisitor) => void;
}

const kinds: Partial<Record<OwnColumn, CellKind>> = {
  start_ns: 'integer',
  end_ns: 'integer',
  tile: 'integer',
  value: 'number',
};
const [START, END, VALUE] = (['start_ns', 'end_ns', 'value'] as const).map((name) => ownColumns.indexOf(name));
const VARYING_IN_SERIES = [START, END, VALUE];

const cellsOf = (fields: Partial<Record<OwnColumn, Cell>>): Cell[] => ownColumns.map((name) => fields[name] ?? null);

function describe(
  { kind, device, deviceName, tile, group, provenance }: Table | Sheet,
  column: Column,
): Partial<Record<OwnColumn, Cell>> {
  const { name, unit, type, aggregation } = column;
  return { record: kind, device, device_name: deviceName, tile, group, name, unit, type, aggregation, provenance };
}

function flattening(visit: RowVisitor): Contents {
  const tables = new Map<string, { lines: Cell[][]; derived: DerivedColumn[] }>();
  return {
    segment({ wallNs }) {
      const origin = new Date(Number((wallNs ?? 0n) / 1_000_000n));
      if (wallNs !== null) visit(cellsOf({ record: 'origin', start_ns: 0, end_ns: 0, detail: origin.toJSON() }));
    },
    declare(table) {
      const derived = derivedColumns(table);
      const lines = [
        ...table.columns.map((column) => cellsOf(describe(table, column))),
        ...derived.map(({ series }) => cellsOf({ ...describe(table, series), record: DERIVED_RECORD })),
      ];
      tables.set(tableId(table), { lines, derived });
    },
    append(batch) {
      const { endNs, durationNs, columns } = batch;
      const { lines, derived } = tables.get(batch.table)!;
      endNs.forEach((rowEndNs, row) => {
        lines.forEach((cells, at) => {
          cells[START] = Math.round(rowEndNs) - Math.round(durationNs[row]);
          cells[END] = Math.round(rowEndNs);
          cells[VALUE] = at < columns.length ? columns[at][row] : derived[at - columns.length].valueIn(batch, row);
          visit(cells, VARYING_IN_SERIES);
        });
      });
    },
    span({ kind, startNs, endNs, device, deviceName, tile, lane, rank, name, role, correlation, provenance, details }) {
      const detail = details && JSON.stringify(details);
      visit(
        cellsOf({
          record: kind,
          start_ns: startNs,
          end_ns: endNs,
          device,
          tile,
          device_name: deviceName,
          group: lane,
          value: correlation,
          unit: rank === undefined ? null : RANK_UNIT + rank,
          type: role,
          name,
          provenance,
          detail,
        }),
      );
    },
    gap({ kind, startNs, endNs, reason, message, lostRows, ...place }) {
      visit(
        cellsOf({
          ...place,
          record: 'gap',
          start_ns: startNs,
          end_ns: endNs,
          name: reason,
          value: lostRows,
          type: kind,
          detail: message,
        }),
      );
    },
    sheet: (sheet) => (row) => {
      sheet.columns.forEach((column, position) => {
        visit(
          cellsOf({ ...describe(sheet, column), value: row.values[position], kernel: row.kernel, detail: row.label }),
        );
      });
    },
    threads: () => {},
  };
}

/** A row for each value, span and gap. */
export function valueRows(replay: (contents: Contents) => void): FlatTable {
  return {
    columns: ownColumns.map((name) => ({ name, kind: kinds[name] ?? 'text' })),
    forEachRow: (visit) => replay(flattening(visit)),
  };
}

/** A row for each thread, with raw counters. */
export function threadRows(table: ThreadTable): FlatTable {
  const all: { name: string; kind: CellKind; values?: ArrayLike<Cell> }[] = [
    { name: 'start', kind: 'unsigned', values: table.start },
    { name: 'end', kind: 'unsigned', values: table.end },
    ...threadColumnNames.map((name) => {
      return {
        name,
        kind: name === 'true_start_ns' ? 'number' : 'integer',
        values: table[threadColumns[name]],
      } as const;
    }),
    ...(table.regions ?? []).flatMap(({ name, count, cycles }, index) => [
      { name: `region ${index} count: ${name}`, kind: 'integer', values: count } as const,
      { name: `region ${index} cycles: ${name}`, kind: 'number', values: cycles } as const,
    ]),
  ];
  const columns = all.filter(({ values }) => values);
  const { stitched, provenance } = table;
  const marks = stitched ? STITCHED_COLUMNS.map((name) => ({ name, kind: 'number' }) as const) : [];
  const constants = [...(stitched ? [stitched.launches, stitched.uncertaintyCycles] : []), provenance];
  return {
    columns: [...columns, ...marks, { name: 'provenance', kind: 'text' }],
    forEachRow: (visit) =>
      table.start.forEach((_, row) => visit([...columns.map(({ values }) => values![row]), ...constants])),
  };
}
