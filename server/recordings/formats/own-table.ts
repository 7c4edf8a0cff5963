// Our CSV and Parquet exports of a timeline: one value, span or gap to a row, under columns that never change.

export const ownColumns = [
  'record',
  'start_ns',
  'end_ns',
  'device',
  'device_name',
  'tile',
  'group',
  'name',
  'value',
  'unit',
  'type',
  'aggregation',
  'provenance',
  'kernel',
  'detail',
] as const;
export type OwnColumn = (typeof ownColumns)[number];

/** The `record` of a derived series' value. An import leaves it out, as it is worked out again from the counters. */
export const DERIVED_RECORD = 'derived';

/** With its number, the `unit` of a span that has a rank. */
export const RANK_UNIT = 'rank ';

/** A spreadsheet runs a cell that starts as a formula does, so such text gets an apostrophe, as does one that has one. */
export function guardText(text: string): string {
  return /^\s*[=+\-@＝＋－＠]|^['\t\r\n]/.test(text) ? `'${text}` : text;
}

export function unguardText(cell: string): string {
  return cell.startsWith("'") ? cell.slice(1) : cell;
}
