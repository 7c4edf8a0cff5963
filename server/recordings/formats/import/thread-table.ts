import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { Provenance } from '../../../../shared/model/reading.ts';
import type { ThreadTable } from '../../../../shared/threads/table.ts';
import { provenanceSchema, stitchedSchema } from '../schemas.ts';
import { columnKey } from '../text/cells.ts';
import { hasHeader, readDelimited, type Row } from '../text/delimited.ts';
import { AMBIGUOUS, bareNumber, plainNumber } from '../text/numbers.ts';
import { STITCHED_COLUMNS, ThreadTableBuilder, threadColumnNames, type ThreadColumn } from '../thread-columns.ts';
import { excerpt } from '../warnings.ts';
import type { Format } from './format.ts';

const isHeader = (keys: string[]): boolean => keys.includes('start') && keys.includes('end');

/** A cycle counter's value, which may need all of 64 bits. */
function counterIn(row: Row, column: number): bigint | undefined {
  const cell = row.cell(column);
  if (/^\d{1,19}$/.test(cell)) return BigInt(cell);
  // Cycles are whole, so where nothing else tells what the mark in 1.000 is, it parts the thousands.
  const grouped = !row.mark && AMBIGUOUS.test(bareNumber(cell));
  const text = grouped ? bareNumber(cell).replace(/[.,]/, '') : plainNumber(cell, row.mark).replace(/\.0*$/, '');
  if (/^(\d{1,20}|0x[\da-f]{1,16})$/i.test(text)) return BigInt(text) < 2n ** 64n ? BigInt(text) : undefined;
  const value = row.number(column);
  if (!(value >= 0 && value < 2 ** 64)) return undefined;
  const found = `Line ${row.line} has ${excerpt(cell)}`;
  if (!Number.isInteger(value)) {
    throw new ZescopeError('input', `${found}, but start and end must be whole cycles.`, {
      fix: 'Convert times to whole cycles or nanoseconds.',
    });
  }
  const [, decimals = '', exponent = '0'] = /^\d\.(\d+)e\+?(\d+)$/i.exec(text) ?? [];
  if (decimals.length < Number(exponent) || value >= 2 ** 53) {
    throw new ZescopeError('input', `${found}, which has lost its last digits, as in a spreadsheet.`, {
      fix: 'Use the original file.',
    });
  }
  return BigInt(value);
}

function stitchedIn(row: Row, keys: string[]): ThreadTable['stitched'] {
  const [launches, uncertainty] = STITCHED_COLUMNS.map((name) => keys.indexOf(columnKey(name))).map((at) =>
    at < 0 ? NaN : row.number(at),
  );
  return stitchedSchema.safeParse({ launches, uncertaintyCycles: uncertainty >= 0 ? uncertainty : null }).data;
}

export const threadTable: Format = {
  id: 'thread-table',
  title: 'Thread table',
  expects: 'a header with start and end',
  detect: (head) => hasHeader(head, isHeader),
  async read(file, target) {
    const { warnings } = target;
    const builder = new ThreadTableBuilder();
    let provenance: Provenance | undefined;
    let stitched: ThreadTable['stitched'];
    await readDelimited(file, warnings, {
      isHeader,
      onHeader({ keys }) {
        const at = new Map(threadColumnNames.map((name) => [name, keys.indexOf(columnKey(name))]));
        const present = threadColumnNames.filter((name) => at.get(name)! >= 0);
        const [startAt, endAt, provenanceAt] = ['start', 'end', 'provenance'].map((key) => keys.indexOf(key));
        return (row) => {
          if (!provenance) stitched = stitchedIn(row, keys);
          provenance ??= provenanceSchema.catch('imported').parse(row.cell(provenanceAt));
          const [start, end] = [counterIn(row, startAt), counterIn(row, endAt)];
          const valueOf = (name: ThreadColumn): number => row.number(at.get(name)!);
          if (start !== undefined && end !== undefined) return builder.add(start, end, present, valueOf);
          warnings.add('counter', `Line ${row.line} counts as invalid: its start or end is no count of cycles.`);
          builder.add(0n, 0n, present, valueOf);
        };
      },
    });
    if (provenance) target.threads({ ...builder.finish(provenance, warnings), ...(stitched && { stitched }) });
  },
};
