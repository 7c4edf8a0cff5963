import type { Warnings } from '../warnings.ts';

/** A counter report has 32 bits of timestamp, which tick at 19.2, 12.5 or 12 MHz. These are the times between wraps. */
const PERIODS_NS = [19.2, 12.5, 12].map((mhz) => Math.round((2 ** 32 * 1000) / mhz));
/** A fall is a wrap only if it then leaves a step shorter than this share of the period. */
const LONGEST_STEP = 1 / 8;

/** Takes the wraps out of one device's QueryBeginTime. */
export class ReportClock {
  readonly #warnings: Warnings;
  #periodNs?: number;
  #lastNs = NaN;

  constructor(warnings: Warnings) {
    this.#warnings = warnings;
  }

  unwrap(ns: number, line: number): number {
    if (Number.isNaN(ns)) return ns;
    if (this.#periodNs === undefined && ns < this.#lastNs) this.#findPeriod(ns, line);
    const periodNs = this.#periodNs;
    // Rows may be a little out of order, so a short step back is no further wrap.
    const wraps = periodNs ? Math.ceil((this.#lastNs - ns) / periodNs - LONGEST_STEP) : 0;
    return (this.#lastNs = ns + wraps * (periodNs ?? 0));
  }

  #findPeriod(ns: number, line: number): void {
    const periodNs = PERIODS_NS.find((period) => period > this.#lastNs);
    if (!periodNs || ns + periodNs - this.#lastNs > periodNs * LONGEST_STEP) return;
    this.#periodNs = periodNs;
    const every = `every ${(periodNs / 1e9).toFixed(1)} s`;
    this.#warnings.once('wrap', `The GPU's clock starts again in line ${line}. It is taken to wrap ${every}.`);
  }
}
