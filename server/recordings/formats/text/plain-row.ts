// Nearly every line of a large table is a row of plain numbers, which are read here without making a string of each.
import { cellAt } from './cells.ts';

const [SPACE, QUOTE, POINT, ZERO] = [0x20, 0x22, 0x2e, 0x30];
/** With no more digits than this, a decimal is the quotient of two exact doubles, and so is rounded correctly. */
const EXACT_DIGITS = 15;
const TENS = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** A line's characters, which are several times faster to read here than in a slice of a string. */
const codes = new Uint16Array(2 ** 18);
const codeBytes = Buffer.from(codes.buffer);

export interface PlainRow {
  /** Where each cell starts in the line. */
  starts: number[];
  /** NaN for a cell that is not just digits, with or without a decimal point. */
  numbers: number[];
}

/** Undefined unless the line has `width` cells, of which two or more are plain numbers. */
export function plainRow(line: string, delimiter: string, width: number): PlainRow | undefined {
  const { length } = line;
  if (length >= codes.length) return undefined;
  const separator = delimiter.charCodeAt(0);
  codeBytes.write(line, 'utf16le');
  codes[length] = separator;
  const [starts, numbers] = [new Array<number>(width), new Array<number>(width)];
  let column = 0;
  let at = 0;
  let found = 0;
  for (; at <= length && column < width; at++, column++) {
    starts[column] = at;
    while (codes[at] === SPACE) at++;
    const first = at;
    let value = 0;
    let point = -1;
    for (; ; at++) {
      const digit = codes[at] - ZERO;
      if (digit >= 0 && digit <= 9) value = value * 10 + digit;
      else if (codes[at] === POINT && point < 0 && at > first) point = at;
      else break;
    }
    const isPlain = codes[at] === separator && at > first && at - first <= EXACT_DIGITS;
    numbers[column] = !isPlain ? NaN : point < 0 ? value : value / TENS[at - point - 1];
    if (isPlain) found++;
    else if (codes[first] === QUOTE) at = cellAt(line, first, delimiter).end;
    else while (codes[at] !== separator) at++;
  }
  return at > length && column === width && found >= 2 ? { starts, numbers } : undefined;
}
