const FIRST_QUIET_MS = 1000;
const MAX_QUIET_MS = 3_600_000;

/** Reports a state when it changes, and ever less often while it keeps changing. The last state is never left out. */
export class ChangeLog {
  readonly #report: (state: string) => void;
  #reported = '';
  #reportedMs = -Infinity;
  #quietMs = 0;

  /** The state at the start is the empty string. */
  constructor(report: (state: string) => void) {
    this.#report = report;
  }

  /** Called at every poll, changed or not. */
  note(state: string, nowMs = performance.now()): void {
    const sinceMs = nowMs - this.#reportedMs;
    if (state === this.#reported || sinceMs < this.#quietMs) return;
    const hadSettled = sinceMs > 4 * this.#quietMs + 60_000;
    this.#quietMs = hadSettled ? FIRST_QUIET_MS : Math.min(2 * this.#quietMs, MAX_QUIET_MS);
    this.#reported = state;
    this.#reportedMs = nowMs;
    this.#report(state);
  }
}
