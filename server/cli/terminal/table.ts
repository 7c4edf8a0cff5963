// Tables that fit a terminal without losing a character. When one is too wide, its prose wraps; then prose moves under
// its row; and then the columns are dealt into several tables.
import stringWidth from 'fast-string-width';
import { sumOf } from '../../../shared/base/numbers.ts';
import { widthOf, wrap } from './text.ts';

const GAP = '  ';
const UNDER_ROW = '    ';
/** Prose may be squeezed to this many lines, and in any case to this width. */
const PROSE = { lines: 3, width: 24 };

/** A bare title is for names and ids, which stay whole so that they can be copied. */
export type Heading = string | { title: string; kind: 'number' | 'prose' };
export const numeric = (title: string): Heading => ({ title, kind: 'number' });
export const prose = (title: string): Heading => ({ title, kind: 'prose' });

interface Column {
  kind: 'name' | 'number' | 'prose';
  /** The title, then a cell for each row. */
  cells: string[];
  width: number;
  minWidth: number;
}

const longest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);

function columnOf(heading: Heading, values: (string | number)[]): Column {
  const { title, kind } = typeof heading === 'string' ? { title: heading, kind: 'name' as const } : heading;
  const cells = [title, ...values].map((value) => String(value).replace(/[\n\t]/g, ' '));
  const width = longest(cells);
  if (kind !== 'prose') return { kind, cells, width, minWidth: width };
  const longestWord = longest(cells.flatMap((cell) => cell.split(' ')));
  const minWidth = Math.min(PROSE.width, Math.max(title.length, longestWord, Math.ceil(width / PROSE.lines)));
  return { kind, cells, width, minWidth };
}

function totalWidth(columns: Column[], measure: 'width' | 'minWidth'): number {
  return sumOf(columns, (column) => column[measure] + GAP.length) - GAP.length;
}

/** Each part starts with the first column, which names the rows. */
function dealt([first, ...others]: Column[], room: number): Column[][] {
  const parts = [[first]];
  for (const column of others) {
    const part = parts.at(-1)!;
    if (part.length === 1 || totalWidth([...part, column], 'minWidth') <= room) part.push(column);
    else parts.push([first, column]);
  }
  return parts;
}

function squeezed(part: Column[], room: number): Column[] {
  const columns = part.map((column) => ({ ...column }));
  for (let excess = totalWidth(columns, 'width') - room; excess > 0; excess--) {
    const [widest] = columns.filter(({ width, minWidth }) => width > minWidth).sort((a, b) => b.width - a.width);
    if (!widest) break;
    widest.width--;
  }
  return columns;
}

function rowLines(columns: Column[], row: number): string[] {
  const wrapped = columns.map(({ cells, width }) => wrap(cells[row], width, { breakWords: true }));
  return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
    columns
      .map(({ kind, width }, at) => {
        const text = wrapped[at][line] ?? '';
        return text[kind === 'number' ? 'padStart' : 'padEnd'](width + text.length - stringWidth(text));
      })
      .join(GAP)
      .trimEnd(),
  );
}

function linesUnder(columns: Column[], row: number, room: number): string[] {
  return columns
    .filter(({ cells }) => cells[row] !== '')
    .flatMap(({ cells }) => wrap(cells[row], room - UNDER_ROW.length, { breakWords: true }))
    .map((line) => UNDER_ROW + line);
}

/** A column with nothing in it is left out, and a table with no rows is empty. */
export function formatTable(headings: Heading[], rows: (string | number)[][], room = widthOf(process.stdout)): string {
  if (rows.length === 0) return '';
  const valuesAt = (at: number): (string | number)[] => rows.map((row) => row[at] ?? '');
  const beside = headings.flatMap((heading, at) =>
    at === 0 || valuesAt(at).some((value) => value !== '') ? columnOf(heading, valuesAt(at)) : [],
  );
  const under: Column[] = [];
  while (totalWidth(beside, 'minWidth') > room) {
    const at = beside.findLastIndex(({ kind }) => kind === 'prose');
    if (at < 1) break;
    under.unshift(...beside.splice(at, 1));
  }
  const tables = dealt(beside, room).map((part, at) => {
    const columns = squeezed(part, room);
    const linesOf = (row: number): string[] => [...rowLines(columns, row), ...linesUnder(at ? [] : under, row, room)];
    return part[0].cells.flatMap((_, row) => linesOf(row)).join('\n');
  });
  return tables.join('\n\n');
}
