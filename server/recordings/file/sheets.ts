import type { Database } from 'better-sqlite3';
import type { StoredSheet } from '../../../shared/recordings/recording.ts';
import type { Sheet, SheetRow } from '../../../shared/recordings/sheet.ts';
import { sheetDescription } from '../formats/schemas.ts';
import { numberIn } from '../formats/text/json-values.ts';
import { damaged } from '../../system/damaged-file.ts';
import { readDescription } from '../../storage/descriptions.ts';
import { Names } from '../../storage/names.ts';

/** Returns where the sheet's rows go. */
export function writeSheet(db: Database, sheet: Sheet): (row: SheetRow) => void {
  const id = db.prepare('INSERT INTO sheets (description) VALUES (?)').run(JSON.stringify(sheet)).lastInsertRowid;
  const names = new Names(db);
  const addRow = db.prepare('INSERT INTO sheet_rows (sheet, kernel, label, cells) VALUES (?, ?, ?, ?)');
  return ({ kernel, label, values }) => {
    addRow.run(id, names.idOf(kernel), label, JSON.stringify(values));
  };
}

export function readSheets(db: Database): StoredSheet[] {
  const query = 'SELECT id, description, (SELECT count(*) FROM sheet_rows WHERE sheet = sheets.id) AS rows FROM sheets';
  const found = db.prepare(query).all() as { id: number; description: string; rows: number }[];
  return found.map(({ id, description, rows }) => ({ ...readDescription(sheetDescription, description), id, rows }));
}

function parseCells(json: string): unknown[] {
  try {
    return [...(JSON.parse(json) as unknown[])];
  } catch {
    throw damaged('a row of a table cannot be read');
  }
}

export function* readRows(db: Database, { id, columns }: StoredSheet): Generator<SheetRow> {
  const query = `SELECT name AS kernel, label, cells FROM sheet_rows JOIN names ON kernel = names.id
    WHERE sheet = ? ORDER BY sheet_rows.id`;
  for (const row of db.prepare(query).iterate(id) as Iterable<{ kernel: string; label: string; cells: string }>) {
    const cells = parseCells(row.cells);
    yield { kernel: row.kernel, label: row.label, values: columns.map((_, position) => numberIn(cells[position])) };
  }
}
