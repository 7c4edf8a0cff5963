import { remember } from '../base/remember.ts';
import type { TimeRange } from '../model/timeline.ts';
import type { Spans, TraceColumns } from './columns.ts';
import type { Gpu, Step } from './explanation.ts';
import { Cursor } from './time-order.ts';

/** A GPU's time that is not idle. */
const PARTS = ['compute', 'communication', 'copy', 'paused'] as const;
type Part = (typeof PARTS)[number];

interface HostStep extends TimeRange {
  name: string;
  workEndNs: number;
}

/**
 * The steps of one GPU. Where a step ends is known only once its last work is, so the time spent so far is noted at each
 * moment that may turn out to be an edge. For each window, call `enter`, `addWork`, `sweepFrom`, `spend` and `leave`.
 */
export class StepTimes {
  readonly #all = new Map<number, HostStep>();
  /** By part. */
  readonly #spent = new Float64Array(PARTS.length);
  readonly #spentAt = new Map<number, number[]>();
  #present: HostStep[] = [];
  #starts = new Cursor(Float64Array.of(Infinity));
  /** The next is last. */
  #moments: number[] = [];

  /** `ranges` are the host's steps, in time order. */
  enter({ startNs, endNs, name, names }: TraceColumns, ranges: Spans): void {
    this.#present = Array.from(ranges, (span) =>
      remember(this.#all, startNs[span], () => {
        return { name: names[name[span]], startNs: startNs[span], endNs: endNs[span], workEndNs: -Infinity };
      }),
    );
    this.#starts = new Cursor(Float64Array.from([...this.#present.map((step) => step.startNs), Infinity]));
  }

  addWork(launchedNs: number, doneNs: number): void {
    const steps = this.#present;
    if (steps.length === 0) return;
    const at = this.#starts.firstAfter(launchedNs) - 1;
    if (at >= 0 && launchedNs <= steps[at].endNs && doneNs > steps[at].workEndNs) steps[at].workEndNs = doneNs;
  }

  sweepFrom(fromNs: number): void {
    this.#moments = this.#present
      .flatMap(({ startNs, endNs, workEndNs }) => [startNs, endNs, workEndNs])
      .filter((ns) => ns >= fromNs || !this.#spentAt.has(ns))
      .sort((a, b) => b - a);
  }

  /** In time order. */
  spend(part: Part, fromNs: number, toNs: number): void {
    const moments = this.#moments;
    const place = part === 'compute' ? 0 : PARTS.indexOf(part);
    while (moments.length > 0 && moments[moments.length - 1] < toNs) {
      const ns = moments.pop()!;
      this.#note(ns)[place] += Math.max(0, ns - fromNs);
    }
    this.#spent[place] += toNs - fromNs;
  }

  leave(): void {
    for (const ns of this.#moments.splice(0)) this.#note(ns);
  }

  /** A step that gave the GPU nothing is left out. */
  list(gpu: Gpu): Step[] {
    const steps: Step[] = [];
    for (const step of [...this.#all.values()].sort((a, b) => a.startNs - b.startNs)) {
      const startNs = Math.max(step.startNs, steps.at(-1)?.endNs ?? -Infinity);
      const endNs = Math.max(step.endNs, step.workEndNs);
      if (step.workEndNs === -Infinity || endNs <= startNs) continue;
      const [before, after] = [this.#spentAt.get(startNs)!, this.#spentAt.get(endNs)!];
      const [computeNs, communicationNs, copyOnlyNs, pausedNs] = after.map((ns, part) => ns - before[part]);
      const spanNs = endNs - startNs - pausedNs;
      const idleNs = spanNs - computeNs - communicationNs - copyOnlyNs;
      steps.push({ name: step.name, ...gpu, startNs, endNs, spanNs, computeNs, communicationNs, copyOnlyNs, idleNs });
    }
    return steps;
  }

  #note(ns: number): number[] {
    const spent = Array.from(this.#spent);
    this.#spentAt.set(ns, spent);
    return spent;
  }
}
