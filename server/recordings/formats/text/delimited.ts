import { stripVTControlCharacters } from 'node:util';
import { ZescopeError } from '../../../../shared/base/errors.ts';
import { importLimits } from '../../../../shared/base/limits.ts';
import { refuseAbove } from '../limits.ts';
import { excerpt, type Warnings } from '../warnings.ts';
import { DELIMITERS, cellAt, columnKey, nameAndUnit, splitCells } from './cells.ts';
import { LastColumn } from './last-column.ts';
import { AMBIGUOUS, bareNumber, decimalMarkOf, isBlank, parseNumber, type DecimalMark } from './numbers.ts';
import { plainRow } from './plain-row.ts';
import { forEachLine, linesOf, type TextFile } from './text-file.ts';

const LINES_FOR_DECIMAL_MARK = 2000;

/** Tells a header by its `columnKey`s. */
export type HeaderTest = (keys: string[]) => boolean;

export interface Header {
  names: string[];
  keys: string[];
  delimiter: string;
}

export interface Row {
  /** Empty for a column that the header lacks. */
  cell: (column: number) => string;
  line: number;
  /** Undefined if nothing in the file tells. */
  mark?: DecimalMark;
  /** NaN for a missing value. Text that is no number is missing too, with a warning. The column's unit may follow. */
  number: (column: number) => number;
}

export interface TableReader {
  isHeader: HeaderTest;
  /** Returns where the rows under a header go, or nothing to pass over them. A repeated header comes only once. */
  onHeader: (header: Header) => ((row: Row) => void) | undefined;
  /** Gets each line first, and returns true if it is no part of a table. */
  onLine?: (text: string, line: number) => boolean;
  /** Gets each line that has one cell, and returns true if it is a title, which ends the table above it. */
  onText?: (text: string) => boolean;
  /** The key of a column whose text may hold the delimiter without being quoted. */
  looseColumn?: string;
  /** Quoted cells are kept as they are, with their spaces and line breaks. */
  verbatim?: boolean;
}

function withoutPadding(cells: string[], least = 0): string[] {
  return cells.slice(0, Math.max(least, cells.findLastIndex((cell) => cell !== '') + 1));
}

const startsAsNumber = (cell: string): boolean => cell >= '0' && cell < ':';

/** What a terminal adds to output that is copied from it: colours, and the echo of Ctrl-C. */
function withoutTerminalMarks(line: string): string {
  const plain = line.includes('\x1b') ? stripVTControlCharacters(line) : line;
  return plain.startsWith('^C') ? plain.slice(2) : plain.endsWith('^C') ? plain.slice(0, -2) : plain;
}

const TOTAL = /^(Grand )?(Total|TOTAL):?$/;

/** A row of totals or of units, as people add them in a spreadsheet. */
function isCommentary(cells: string[]): boolean {
  if (startsAsNumber(cells[0])) return false;
  return TOTAL.test(cells[0]) || (!cells.some((cell) => /^[^a-z]*\d/i.test(cell)) && !cells.every(isBlank));
}

function asHeader(cells: string[], delimiter: string, isHeader: HeaderTest): Header | undefined {
  if (cells.length < 2 || cells.some((cell) => startsAsNumber(cell) && !/[a-z]{2}/i.test(cell))) return undefined;
  const names = withoutPadding(cells).map((cell) => cell.replace(/^[#\uFEFF]\s*/, '').trim());
  const keys = names.map(columnKey);
  return isHeader(keys) ? { names, keys, delimiter } : undefined;
}

function headerIn(line: string, isHeader: HeaderTest): Header | undefined {
  if (!/[a-z]/i.test(line)) return undefined;
  for (const delimiter of DELIMITERS) {
    const header = line.includes(delimiter) && asHeader(splitCells(line, delimiter), delimiter, isHeader);
    if (header) return header;
  }
  return undefined;
}

export function hasHeader(head: string, isHeader: HeaderTest): boolean {
  return linesOf(head).some((line) => headerIn(withoutTerminalMarks(line), isHeader));
}

function decimalMarkIn(head: string, { delimiter, names }: Header): DecimalMark | undefined {
  const lines = linesOf(head).filter((line) => line.includes(delimiter));
  const rows = lines.slice(0, LINES_FOR_DECIMAL_MARK).map((line) => splitCells(line, delimiter));
  return decimalMarkOf(rows.filter((cells) => cells.length >= names.length).flat(), delimiter);
}

function ambiguity(cell: string, column: string, line: number): ZescopeError {
  const [decimal, whole] = [cell.replace(',', '.'), cell.replace(/[.,]/, '')];
  const found = `Line ${line} has ${excerpt(cell)} for ${excerpt(column)}`;
  return new ZescopeError('input', `${found}, which is ambiguous: it may mean ${Number(decimal)} or ${whole}.`, {
    fix: 'Save the file with commas between cells, a decimal point and no thousands separators.',
  });
}

class DelimitedReader {
  readonly #head: string;
  readonly #reader: TableReader;
  readonly #warnings: Warnings;
  #table?: { header: Header; onRow?: (row: Row) => void; last: LastColumn };
  #mark?: DecimalMark;
  /** By header, as tables of a few rows each may take turns. */
  readonly #lastColumns = new Map<string, LastColumn>();

  constructor(head: string, reader: TableReader, warnings: Warnings) {
    this.#head = head;
    this.#reader = reader;
    this.#warnings = warnings;
  }

  read(text: string, line: number, ended: boolean): void {
    const { isHeader, onLine, onText } = this.#reader;
    if (onLine?.(text, line) || (ended && this.#readPlain(text, line))) return;
    const delimiter = this.#table?.header.delimiter ?? ',';
    const cells = splitCells(text, delimiter, !this.#reader.verbatim);
    let filled = 0;
    for (let at = 0; at < cells.length && filled < 2; at++) if (cells[at] !== '') filled++;
    if (filled === 0) return;

    const header = cells.length > 1 && this.#table ? asHeader(cells, delimiter, isHeader) : headerIn(text, isHeader);
    if (header) return ended ? this.#open(header) : this.#warnCut(line);
    if (filled === 1 && onText?.(cells.find((cell) => cell !== '')!)) this.#table = undefined;
    if (!this.#table?.onRow) return;

    const { header: above, onRow, last } = this.#table;
    const fitted = filled > 1 || cells.length === above.names.length ? this.#fit(cells, above) : undefined;
    if (!ended && !fitted) return this.#warnCut(line);
    if (fitted && isCommentary(fitted)) {
      this.#warnings.add('commentary', `Line ${line} was left out: it holds totals or words, not measurements.`);
    } else if (fitted) {
      // A delimiter after the last value shows that it is whole.
      if (!ended && cells.at(-1) === fitted.at(-1) && last.mayBeCut(fitted.at(-1)!)) this.#dropLast(fitted, line);
      last.add(fitted.at(-1)!);
      const cell = (column: number): string => fitted[column] ?? '';
      onRow({
        cell,
        line,
        mark: this.#mark,
        number: (column) => this.#numberIn(cell(column), above.names[column], line),
      });
    } else if (cells.length > 1 || startsAsNumber(cells[0])) {
      const widths = `${cells.length} cells where its header has ${above.names.length}`;
      this.#warnings.add('width', `Line ${line} was left out: it has ${widths}.`);
    }
  }

  /** Returns whether it was a row that needs none of the other care. */
  #readPlain(text: string, line: number): boolean {
    if (!this.#table?.onRow || this.#mark !== '.') return false;
    const { header, onRow, last } = this.#table;
    const { names, delimiter } = header;
    const plain = plainRow(text, delimiter, names.length);
    if (!plain) return false;
    const { starts, numbers } = plain;
    const cell = (column: number): string =>
      column >= 0 && column < starts.length ? cellAt(text, starts[column], delimiter, !this.#reader.verbatim).text : '';
    if (Number.isNaN(numbers[0]) && TOTAL.test(cell(0))) return false;
    const number = (column: number): number => {
      if (column < 0) return NaN;
      const value = numbers[column];
      return value >= 0 ? value : this.#numberIn(cell(column), names[column], line);
    };
    last.add(cell(names.length - 1));
    onRow({ cell, line, mark: this.#mark, number });
    return true;
  }

  #open(header: Header): void {
    const id = header.keys.join();
    if (this.#table?.header.keys.join() === id) return;
    refuseAbove(header.names.length, importLimits.series, 'columns');
    this.#mark ??= decimalMarkIn(this.#head, header);
    const last = this.#lastColumns.get(id) ?? new LastColumn();
    this.#table = { header, onRow: this.#reader.onHeader(header), last };
    if (this.#table.onRow) this.#lastColumns.set(id, last);
    refuseAbove(this.#lastColumns.size, importLimits.series, 'different headers');
  }

  #fit(cells: string[], { keys, delimiter }: Header): string[] | undefined {
    const kept = cells.length > keys.length ? withoutPadding(cells, keys.length) : cells;
    const excess = kept.length - keys.length;
    if (excess === 0) return kept;
    // Older versions of unitrace leave out the commas between the numbers of one table.
    const spaced = /^\d+( {2,}\d+)+$/.test(kept.at(-1)!) ? kept.at(-1)!.split(/ +/) : undefined;
    if (spaced?.length === 1 - excess) return [...kept.slice(0, -1), ...spaced];
    const loose = keys.indexOf(this.#reader.looseColumn ?? '\0');
    if (excess < 0 || loose < 0 || !Number.isNaN(Number(kept[loose + excess]))) return undefined;
    return kept.toSpliced(loose, excess + 1, kept.slice(loose, loose + excess + 1).join(`${delimiter} `));
  }

  #numberIn(cell: string, column: string, line: number): number {
    let value = this.#parse(cell, column, line);
    if (!Number.isNaN(value) || isBlank(cell)) return value;
    const { unit } = nameAndUnit(column);
    if (unit && cell.toLowerCase().endsWith(unit.toLowerCase()))
      value = this.#parse(cell.slice(0, -unit.length), column, line);
    if (Number.isNaN(value)) {
      const found = `${excerpt(cell)} for ${excerpt(column)}`;
      this.#warnings.add('number', `Line ${line} has ${found}, which is no number and counts as missing.`);
    }
    return value;
  }

  #parse(cell: string, column: string, line: number): number {
    if (!this.#mark && AMBIGUOUS.test(bareNumber(cell))) throw ambiguity(bareNumber(cell), column, line);
    return parseNumber(cell, this.#mark);
  }

  #dropLast(cells: string[], line: number): void {
    const found = `The file may be cut off in line ${line}, so its last value, ${excerpt(cells.at(-1)!)}, counts as missing`;
    this.#warnings.add('cut', `${found}. If it is whole, end the file with a line break.`);
    cells[cells.length - 1] = '';
  }

  #warnCut(line: number): void {
    this.#warnings.add('cut', `The file is cut off in line ${line}, which was left out.`);
  }
}

/** Reads the tables in a text file by their headers, whatever stands above and between them. */
export async function readDelimited(file: TextFile, warnings: Warnings, reader: TableReader): Promise<void> {
  const tables = new DelimitedReader(file.head, reader, warnings);
  let unfinished: string | undefined;
  await forEachLine(file, (text, line, ended) => {
    if (!reader.verbatim) return tables.read(withoutTerminalMarks(text), line, ended);
    const insideQuotes = (unfinished !== undefined) !== (text.split('"').length % 2 === 0);
    const record = unfinished === undefined ? text : `${unfinished}\n${text}`;
    refuseAbove(record.length, importLimits.recordCharacters, 'characters in a row');
    unfinished = insideQuotes ? record : undefined;
    if (!insideQuotes) tables.read(record, line, ended);
  });
  if (unfinished !== undefined)
    warnings.add('cut', 'The file is cut off inside a quoted cell, whose row was left out.');
}
