export type DecimalMark = '.' | ',';

const LONGEST_NUMBER = 400;
const EXACT_DIGITS = 15;
const ZERO = '0'.charCodeAt(0);
const BLANK = /^(|-+|—|–|#?n\/?a|-?nan|-?nan\(ind\)|null|none|unknown|not supported|\[[a-z /]+\])$/i;
/** Such as 1,234 or 1.234, which is a thousand times larger in one country than in the next. */
export const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const WRITTEN = {
  '.': /^[-+]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[-+]?\d+)?$/i,
  ',': /^[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[-+]?\d+)?$/i,
};

/** Whether a cell says that there is no value. */
export const isBlank = (cell: string): boolean => BLANK.test(cell.trim());

function markOf(cell: string): DecimalMark | undefined {
  if (cell.length > LONGEST_NUMBER || AMBIGUOUS.test(cell)) return undefined;
  const [point, comma] = [WRITTEN['.'].test(cell), WRITTEN[','].test(cell)];
  return point === comma ? undefined : point ? '.' : ',';
}

/** Without what a spreadsheet or a person puts around a number's digits. */
export function bareNumber(cell: string): string {
  return cell
    .normalize('NFKC')
    .replace(/^="(.*)"$/, '$1')
    .replace(/^'|%$|(?<=\d)[\s'’](?=\d{3})/g, '')
    .replace('−', '-')
    .trim();
}

/** The mark that most of a table's cells use. Where none tells, it is a point if commas part the cells, or unknown. */
export function decimalMarkOf(cells: string[], delimiter: string): DecimalMark | undefined {
  const marks = cells
    .filter((cell) => /\D/.test(cell))
    .map((cell) => markOf(bareNumber(cell.replace(/ [a-z]+$/i, ''))));
  const count = (mark: DecimalMark): number => marks.filter((found) => found === mark).length;
  if (count('.') !== count(',')) return count('.') > count(',') ? '.' : ',';
  return delimiter === ',' ? '.' : undefined;
}

/** A number as a spreadsheet may have spelled it, in the form that `Number` reads. Other text comes back as it is. */
export function plainNumber(cell: string, mark: DecimalMark = '.'): string {
  const text = bareNumber(cell);
  const own = markOf(text) ?? mark;
  if (text.length > LONGEST_NUMBER || !WRITTEN[own].test(text)) return text;
  return own === '.' ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.');
}

/** Most cells are a few digits, for which this is several times faster than `Number`. NaN for all others. */
function shortCount(cell: string): number {
  if (cell.length === 0 || cell.length > EXACT_DIGITS) return NaN;
  let count = 0;
  for (let at = 0; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    count = count * 10 + digit;
  }
  return count;
}

/** NaN unless the cell holds a finite number. */
export function parseNumber(cell: string, mark?: DecimalMark): number {
  const count = shortCount(cell);
  if (count >= 0) return count;
  let value = Number(cell);
  if (value === 0 && cell.trim() === '') return NaN;
  if (Number.isNaN(value) || (mark === ',' && cell.includes('.'))) {
    const text = plainNumber(cell, mark);
    value = /\d/.test(text) ? Number(text) : NaN;
  }
  return Number.isFinite(value) ? value : NaN;
}
