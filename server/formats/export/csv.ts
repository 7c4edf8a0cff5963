import { guardText } from '../own-table.ts';
import type { Cell, FlatTable } from './rows.ts';
import { writeText } from './text-writer.ts';

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null || Number.isNaN(cell) ? '' : String(cell);
  // Some spreadsheets split at semicolons or tabs, and would find a new cell there.
  const text = guardText(cell);
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function writeCsv(file: string, { columns, forEachRow }: FlatTable): void {
  writeText(file, (write) => {
    const writeRow = (cells: Cell[]): void => write(`${cells.map(csvCell).join(',')}\n`);
    writeRow(columns.map(({ name }) => name));
    forEachRow(writeRow);
  });
}
