import { remember } from '../../../../shared/base/remember.ts';
import { printable } from '../../../../shared/base/words.ts';
import { guardText } from '../own-table.ts';
import type { Cell, FlatTable } from './rows.ts';
import { writeText } from './text-writer.ts';

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null || Number.isNaN(cell) ? '' : String(cell);
  // Some spreadsheets split at semicolons or tabs, and would find a new cell there.
  const text = guardText(printable(cell));
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The text of a row before, between and after its varying cells. */
function fixedParts(cells: Cell[], varying: number[]): string[] {
  const texts = cells.map(
    (cell, position) => (position > 0 ? ',' : '') + (varying.includes(position) ? '' : csvCell(cell)),
  );
  const ends = [...varying.map((position) => position + 1), cells.length];
  return ends.map((end, part) => texts.slice(ends[part - 1] ?? 0, end).join(''));
}

export function writeCsv(file: string, { columns, forEachRow }: FlatTable): void {
  const partsOf = new WeakMap<Cell[], string[]>();
  function lineOf(cells: Cell[], varying?: number[]): string {
    if (!varying) return cells.map(csvCell).join(',');
    const parts = remember(partsOf, cells, () => fixedParts(cells, varying));
    return varying.reduce((line, position, at) => line + csvCell(cells[position]) + parts[at + 1], parts[0]);
  }
  writeText(file, (write) => {
    write(`${lineOf(columns.map(({ name }) => name))}\n`);
    forEachRow((cells, varying) => write(`${lineOf(cells, varying)}\n`));
  });
}
