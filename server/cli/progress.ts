import type { Progress } from '../../shared/api/jobs.ts';
import { printable } from './text.ts';

const LOG_INTERVAL_MS = 5000;

/** One line that rewrites itself on a terminal, and a line every few seconds in a log. */
export class ProgressLine {
  #shown = false;
  #loggedMs = performance.now();

  show({ message, fraction }: Progress): void {
    const text = printable(message) + (fraction === undefined ? '' : ` (${Math.floor(fraction * 100)}%)`);
    if (process.stderr.isTTY) {
      process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
      this.#shown = true;
    } else if (performance.now() - this.#loggedMs > LOG_INTERVAL_MS) {
      process.stderr.write(`${text}\n`);
      this.#loggedMs = performance.now();
    }
  }

  clear(): void {
    if (this.#shown) process.stderr.write('\r\x1b[K');
    this.#shown = false;
  }
}
