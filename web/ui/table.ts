import type { Snippet } from 'svelte';
import * as z from 'zod';
import { formatCount } from '../../shared/base/units.ts';

export type CellValue = string | number | bigint | null | undefined;

export interface TableColumn<Row> {
  title: string;
  /** What the column sorts by, and shows unless `format` or `cell` is given. */
  value: (row: Row) => CellValue;
  format?: (row: Row) => string;
  cell?: Snippet<[Row]>;
  /** Aligned right, and sorted largest first. */
  numeric?: boolean;
  description?: string;
  /** Left out on a narrow screen. */
  minor?: boolean;
}

export function numberColumn<Row>(
  title: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number | null) => string = formatCount,
): TableColumn<Row> {
  return { title, value, format: (row) => format(value(row) ?? null), numeric: true };
}

/** A table's order as the address holds it. `by` is a column's title. */
export const sortField = z.object({ by: z.string(), descending: z.boolean().optional() }).optional();
export type Sort = NonNullable<z.infer<typeof sortField>>;

/** Made at its first use, since that takes 10 ms. */
let collator: Intl.Collator | undefined;
const isMissing = (value: CellValue): boolean => value === null || value === undefined || Number.isNaN(value);

function compare(a: NonNullable<CellValue>, b: NonNullable<CellValue>): number {
  if (typeof a !== 'string' && typeof b !== 'string') return a < b ? -1 : Number(a > b);
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(String(a), String(b));
}

/** Missing values come last in either direction. */
export function sortRows<Row>(rows: readonly Row[], value: (row: Row) => CellValue, descending = false): Row[] {
  const keyed = rows.map((row) => ({ row, key: value(row) }));
  const present = keyed.filter(({ key }) => !isMissing(key));
  present.sort((a, b) => (descending ? compare(b.key!, a.key!) : compare(a.key!, b.key!)));
  return [...present, ...keyed.filter(({ key }) => isMissing(key))].map(({ row }) => row);
}
