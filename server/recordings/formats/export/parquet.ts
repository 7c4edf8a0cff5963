import { ParquetWriter, fileWriter } from 'hyparquet-writer';
import type { Cell, CellKind, FlatTable } from './rows.ts';

const ROWS_PER_GROUP = 100_000;

const types = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  number: { type: 'DOUBLE' },
  integer: { type: 'INT64' },
  unsigned: { type: 'INT64', converted_type: 'UINT_64' },
} as const;

function parquetCell(cell: Cell, kind: CellKind): Cell {
  if (cell === null || Number.isNaN(cell)) return null;
  return kind === 'text' ? cell : kind === 'number' ? Number(cell) : BigInt(cell);
}

/** `value` is a double, which rounds a count past 2^53, so each integer of a series comes again in a column of its own. */
function withExactValues(table: FlatTable): FlatTable {
  const [valueAt, typeAt] = ['value', 'type'].map((wanted) => table.columns.findIndex(({ name }) => name === wanted));
  if (valueAt < 0) return table;
  const exactIn = ({ [valueAt]: value, [typeAt]: type }: Cell[]): Cell =>
    typeof value === 'bigint' || (type === 'u32' && Number.isInteger(value)) ? value : null;
  return {
    columns: [...table.columns, { name: 'exact_value', kind: 'unsigned' }],
    forEachRow: (visit) => table.forEachRow((cells) => visit([...cells, exactIn(cells)])),
  };
}

export function writeParquet(file: string, table: FlatTable): void {
  const { columns, forEachRow } = withExactValues(table);
  const schema = [
    { name: 'root', num_children: columns.length },
    ...columns.map(({ name, kind }) => ({ name, repetition_type: 'OPTIONAL' as const, ...types[kind] })),
  ];
  const writer = new ParquetWriter({ writer: fileWriter(file), schema, createdBy: 'zescope' });
  const pending = columns.map((): Cell[] => []);
  // With a file writer, the library's calls finish before they return.
  const writeGroup = (): void => {
    const columnData = columns.map(({ name }, position) => ({ name, data: pending[position].splice(0) }));
    void writer.write({ columnData, rowGroupSize: ROWS_PER_GROUP });
  };
  forEachRow((cells) => {
    cells.forEach((cell, position) => pending[position].push(parquetCell(cell, columns[position].kind)));
    if (pending[0].length === ROWS_PER_GROUP) writeGroup();
  });
  if (pending[0].length > 0) writeGroup();
  void writer.finish();
}
