import type { Sink } from '../../../shared/model/sink.ts';
import type { Sheet, SheetRow } from '../../../shared/recordings/sheet.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';

/** Takes all that a recording can hold. Importers and recordings write to one; summaries and exporters are one. */
export interface Contents extends Sink {
  /** Declares a sheet, and returns where its rows go. */
  sheet(sheet: Sheet): (row: SheetRow) => void;
  threads(table: ThreadTable): void;
}

export const ignoreContents: Contents = {
  segment: () => {},
  declare: () => {},
  append: () => {},
  span: () => {},
  gap: () => {},
  sheet: () => () => {},
  threads: () => {},
};
