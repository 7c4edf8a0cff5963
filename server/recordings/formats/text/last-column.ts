import { isBlank } from './numbers.ts';

const MAX_WORDS = 64;

const isNumeric = (cell: string): boolean => /^[-+]?[\d.]/.test(cell) || cell === '-';

/** The length of what follows the whole part: the decimals, and any exponent or unit. */
const tailOf = (cell: string): number => cell.replace(/^[-+]?\d*/, '').length;

/** The values of a table's last column, to judge one that no line break follows. */
export class LastColumn {
  #longest = 0;
  #longestTail = 0;
  readonly #words = new Set<string>();

  add(cell: string): void {
    if (!isNumeric(cell)) {
      if (this.#words.size < MAX_WORDS) this.#words.add(cell);
      return;
    }
    this.#longest = Math.max(this.#longest, cell.length);
    this.#longestTail = Math.max(this.#longestTail, tailOf(cell));
  }

  /** A number is taken as whole only if none above it has more decimals or, where they have none, more digits. */
  mayBeCut(cell: string): boolean {
    if (cell === '') return this.#longest > 0 && !this.#words.has('');
    if (!isNumeric(cell))
      return !isBlank(cell) && [...this.#words].some((word) => word !== cell && word.startsWith(cell));
    if (this.#longest === 0) return !/[%a-df-z]$/i.test(cell);
    return this.#longestTail > 0 ? tailOf(cell) < this.#longestTail : cell.length < this.#longest || tailOf(cell) > 0;
  }
}
