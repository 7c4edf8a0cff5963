import type { SheetPage, SheetQuery } from '../../../shared/api/recordings.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { derivedOfTotals } from '../../../shared/recordings/derived-totals.ts';
import { durationColumn, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
import { Tally } from '../../../shared/recordings/tally.ts';
import type { RecordingFile } from '../file/recording-file.ts';

function* byKernel(sheet: Sheet, rows: Iterable<SheetRow>): Iterable<SheetRow> {
  const duration = durationColumn(sheet);
  const kernels = new Map<string, { count: number; tallies: Tally[] }>();
  for (const { kernel, values } of rows) {
    const sum = kernels.get(kernel) ?? {
      count: 0,
      tallies: sheet.columns.map(({ aggregation }) => new Tally(aggregation)),
    };
    kernels.set(kernel, sum);
    sum.count++;
    sum.tallies.forEach((tally, position) => tally.add(values[position], values[duration] ?? 1));
  }
  for (const [kernel, { count, tallies }] of kernels) {
    yield { kernel, label: String(count), values: tallies.map((tally) => Number(tally.figures().aggregate ?? NaN)) };
  }
}

/** Missing values come last in either order. */
function comparator({ sort, order }: SheetQuery): (a: SheetRow, b: SheetRow) => number {
  const sign = order === 'ascending' ? 1 : -1;
  if (sort === undefined) return () => 0;
  if (sort === 'kernel') return (a, b) => sign * a.kernel.localeCompare(b.kernel);
  const key = ({ values }: SheetRow): number =>
    Number.isFinite(values[sort]) ? sign * values[sort] : Number.MAX_VALUE;
  return (a, b) => key(a) - key(b);
}

export function sheetPage(recording: RecordingFile, query: SheetQuery): SheetPage {
  const sheet = recording.sheets().find(({ id }) => id === query.sheet);
  if (!sheet) throw new ZescopeError('not-found', `The recording has no table ${query.sheet}.`);
  const search = query.search.toLowerCase();
  const compare = comparator(query);
  const all = recording.rows(sheet);
  const derived = derivedOfTotals(sheet);
  const withDerived = (row: SheetRow): SheetRow => ({
    ...row,
    values: [...row.values, ...derived.map(({ valueOf }) => valueOf(row.values))],
  });
  // Otherwise they are worked out only for the rows that are sent.
  const sortsByDerived = typeof query.sort === 'number' && query.sort >= sheet.columns.length;
  const rows: SheetRow[] = [];
  let total = 0;
  for (const row of query.by === 'kernel' ? byKernel(sheet, all) : all) {
    if (search && !`${row.kernel} ${row.label}`.toLowerCase().includes(search)) continue;
    total++;
    // Only the leaders are held, however long the table is.
    if (rows.push(sortsByDerived ? withDerived(row) : row) >= 4 * query.limit) rows.sort(compare).splice(query.limit);
  }
  const leaders = rows.sort(compare).slice(0, query.limit);
  return {
    rows: sortsByDerived ? leaders : leaders.map(withDerived),
    derived: derived.map(({ series: { name, unit } }) => ({ name, unit })),
    total,
  };
}
