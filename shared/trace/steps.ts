import { firstWhere } from '../base/numbers.ts';
import type { TraceColumns } from './columns.ts';
import type { Gpu, Step, TimeSplit } from './explanation.ts';

/** The steps of one GPU. It is told of all work, then `place` is called, and then it is told how the time was spent. */
export class StepTimes {
  readonly steps: Step[] = [];
  readonly #columns: TraceColumns;
  readonly #ranges: number[];
  readonly #workEndNs: Float64Array;

  /** `ranges` are the host's steps, in time order. */
  constructor(columns: TraceColumns, ranges: number[]) {
    this.#columns = columns;
    this.#ranges = ranges;
    this.#workEndNs = new Float64Array(ranges.length).fill(-Infinity);
  }

  addWork(launchedNs: number, doneNs: number): void {
    const { startNs, endNs } = this.#columns;
    const at = firstWhere(0, this.#ranges.length, (step) => startNs[this.#ranges[step]] > launchedNs) - 1;
    if (at >= 0 && launchedNs <= endNs[this.#ranges[at]]) this.#workEndNs[at] = Math.max(this.#workEndNs[at], doneNs);
  }

  /** A step that gave the GPU nothing is left out. */
  place(gpu: Gpu): void {
    const columns = this.#columns;
    this.#ranges.forEach((range, at) => {
      const startNs = Math.max(columns.startNs[range], this.steps.at(-1)?.endNs ?? -Infinity);
      const endNs = Math.max(columns.endNs[range], this.#workEndNs[at]);
      if (this.#workEndNs[at] === -Infinity || endNs <= startNs) return;
      const spanNs = endNs - startNs;
      const split = { spanNs, computeNs: 0, communicationNs: 0, copyOnlyNs: 0, idleNs: spanNs };
      this.steps.push({ name: columns.names[columns.name[range]], ...gpu, startNs, endNs, ...split });
    });
  }

  addBusy(part: keyof TimeSplit, fromNs: number, toNs: number): void {
    const { steps } = this;
    let at = firstWhere(0, steps.length, (step) => steps[step].endNs > fromNs);
    for (; at < steps.length && steps[at].startNs < toNs; at++) {
      const ns = Math.min(toNs, steps[at].endNs) - Math.max(fromNs, steps[at].startNs);
      steps[at][part] += ns;
      steps[at].idleNs -= ns;
    }
  }
}
