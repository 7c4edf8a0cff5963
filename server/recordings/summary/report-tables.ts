// The tables of a unitrace report that say more of kernels than their times, and those of host calls.
import type { Sheet, SheetRow } from '../../../shared/recordings/sheet.ts';
import type { KernelProperties, ReportTables, Submission } from '../../../shared/recordings/summary.ts';
import { columnKey } from '../formats/text/cells.ts';
import { detached } from '../formats/text/text-file.ts';
import { KernelTotals } from './kernel-totals.ts';

export class ReportRows {
  readonly #hostCalls = new KernelTotals();
  readonly #submissions: Submission[] = [];
  readonly #properties: KernelProperties[] = [];

  /** Undefined for a sheet of another kind. */
  sheet(sheet: Sheet): ((row: SheetRow) => void) | undefined {
    const keys = sheet.columns.map(({ name }) => columnKey(name));
    const valueIn = ({ values }: SheetRow, ...wanted: string[]): number | null => {
      const value = values[keys.findIndex((key) => wanted.includes(key))];
      return Number.isFinite(value) ? value : null;
    };
    switch (sheet.kind) {
      case 'host-calls':
        return this.#hostCalls.rowsOf(sheet);
      case 'submission':
        return (row) =>
          this.#submissions.push({
            name: detached(row.kernel),
            tile: sheet.tile,
            calls: valueIn(row, 'calls'),
            appendNs: valueIn(row, 'append', 'queued'),
            submitNs: valueIn(row, 'submit'),
            executeNs: valueIn(row, 'execute'),
          });
      case 'properties':
        return (row) =>
          this.#properties.push({
            name: detached(row.kernel),
            simdWidth: valueIn(row, 'simd'),
            registers: valueIn(row, 'registerfilesizeperthread'),
            slmBytes: valueIn(row, 'slmperworkgroup'),
            privateBytes: valueIn(row, 'privatememoryperthread'),
            spillBytes: valueIn(row, 'spillmemoryperthread'),
          });
      default:
        return undefined;
    }
  }

  finish(): ReportTables {
    return { hostCalls: this.#hostCalls.list(), submissions: this.#submissions, kernelProperties: this.#properties };
  }
}
