// Profilers print their tables between a program's own output, so each line is split by itself: a stray quote in one
// must not swallow the lines that follow, as it would in a CSV parser.

export const DELIMITERS = [',', ';', '\t', '|'];
const [SPACE, QUOTE] = [' '.charCodeAt(0), '"'.charCodeAt(0)];

interface Cell {
  text: string;
  /** Where its delimiter is, or the end of the line. */
  end: number;
}

const isVisible = (code: number): boolean => code > SPACE && code < 0x7f;

/** Reads a quoted cell whose text starts at `from`. A quote that neither doubles nor ends the cell is kept. */
function quotedCell(line: string, from: number, delimiter: string): Cell {
  let text = '';
  for (let at = from; ;) {
    const quote = line.indexOf('"', at);
    if (quote < 0) return { text: text + line.slice(at), end: line.length };
    text += line.slice(at, quote);
    let end = quote + 1;
    while (line[end] === ' ') end++;
    if (end === line.length || line[end] === delimiter) return { text, end };
    text += '"';
    at = quote + (line[quote + 1] === '"' ? 2 : 1);
  }
}

/** A cell loses the spaces around it, and its quotes. With `trimsQuoted` it loses those inside the quotes too. */
export function cellAt(line: string, at: number, delimiter: string, trimsQuoted = false): Cell {
  while (line.charCodeAt(at) === SPACE) at++;
  if (line.charCodeAt(at) === QUOTE) {
    const cell = quotedCell(line, at + 1, delimiter);
    return trimsQuoted ? { text: cell.text.trim(), end: cell.end } : cell;
  }
  let end = line.indexOf(delimiter, at);
  if (end < 0) end = line.length;
  const text = line.slice(at, end);
  return { text: isVisible(line.charCodeAt(at)) && isVisible(line.charCodeAt(end - 1)) ? text : text.trim(), end };
}

export function splitCells(line: string, delimiter: string, trimsQuoted = false): string[] {
  if (!/[\s"]/.test(line)) return line.split(delimiter);
  const cells: string[] = [];
  for (let at = 0; at <= line.length;) {
    const { text, end } = cellAt(line, at, delimiter, trimsQuoted);
    cells.push(text);
    at = end + 1;
  }
  return cells;
}

/** A column's name, as it is compared. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[\s_]/g, '');
}

/** Splits `Name[unit]` or `Name (unit)`. */
export function nameAndUnit(header: string): { name: string; unit: string } {
  const match = /\[([^[\]]*)\]$|\(([^()]*)\)$/.exec(header);
  if (!match || match.index === 0) return { name: header, unit: '' };
  return { name: header.slice(0, match.index).trim(), unit: (match[1] ?? match[2]).trim() };
}
