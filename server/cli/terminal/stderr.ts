// Progress, warnings and errors share stderr, so each takes the progress line out of its way.
import type { Progress } from '../../../shared/api/jobs.ts';
import { formatDuration } from '../../../shared/base/units.ts';
import { printable } from '../../../shared/base/words.ts';
import { print } from './text.ts';

const TICK_MS = 250;
const MIN_LOG_INTERVAL_MS = 5000;
const ERASE_LINE = '\r\x1b[K';

/** Work that takes a known time gives that in place of a fraction. */
export type Activity = Progress & { durationNs?: number };

/** One line that rewrites itself on a terminal. A log gets a line now and then, and more seldom as time passes. */
class ProgressLine {
  readonly #startMs = performance.now();
  readonly #timer = setInterval(() => this.#draw(), TICK_MS).unref();
  #nextLogMs = MIN_LOG_INTERVAL_MS;

  constructor(public activity: Activity) {}

  #draw(): void {
    const elapsedMs = performance.now() - this.#startMs;
    const { message, fraction, durationNs } = this.activity;
    const done = fraction === undefined ? '' : ` ${Math.floor(fraction * 100)} %`;
    const elapsed = elapsedMs < 1000 ? '0 s' : formatDuration(Math.floor(elapsedMs / 1000) * 1e9);
    const text = printable(`${message}${done} (${elapsed}${durationNs ? ` of ${formatDuration(durationNs)}` : ''})`);
    if (process.stderr.isTTY) {
      process.stderr.write(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
    } else if (elapsedMs >= this.#nextLogMs) {
      process.stderr.write(`${text}\n`);
      this.#nextLogMs = elapsedMs + Math.max(MIN_LOG_INTERVAL_MS, elapsedMs / 4);
    }
  }

  erase(): void {
    if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
  }

  end(): void {
    clearInterval(this.#timer);
    this.erase();
  }
}

let line: ProgressLine | undefined;

export function showProgress(activity: Activity): void {
  (line ??= new ProgressLine(activity)).activity = activity;
}

export function endProgress(): void {
  line?.end();
  line = undefined;
}

export function tell(text: string): void {
  line?.erase();
  print(process.stderr, text);
}

export function warn(...warnings: string[]): void {
  for (const warning of warnings) tell(`zescope: warning: ${warning}`);
}
