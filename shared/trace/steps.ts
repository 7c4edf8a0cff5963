import { firstWhere } from '../base/numbers.ts';
import { remember } from '../base/remember.ts';
import type { TimeRange } from '../model/timeline.ts';
import type { Spans, TraceColumns } from './columns.ts';
import type { Gpu, Step } from './explanation.ts';

/** A GPU's time that is not idle. */
export type Spent = Record<'compute' | 'communication' | 'copy' | 'paused', number>;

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
  readonly #spent: Spent = { compute: 0, communication: 0, copy: 0, paused: 0 };
  readonly #spentAt = new Map<number, Spent>();
  #present: HostStep[] = [];
  /** The next is last. */
  #moments: number[] = [];

  /** `ranges` are the host's steps, in time order. */
  enter({ startNs, endNs, name, names }: TraceColumns, ranges: Spans): void {
    this.#present = Array.from(ranges, (span) =>
      remember(this.#all, startNs[span], () => {
        return { name: names[name[span]], startNs: startNs[span], endNs: endNs[span], workEndNs: -Infinity };
      }),
    );
  }

  addWork(launchedNs: number, doneNs: number): void {
    const steps = this.#present;
    if (steps.length === 0) return;
    const at = firstWhere(0, steps.length, (step) => steps[step].startNs > launchedNs) - 1;
    if (at >= 0 && launchedNs <= steps[at].endNs && doneNs > steps[at].workEndNs) steps[at].workEndNs = doneNs;
  }

  sweepFrom(fromNs: number): void {
    this.#moments = this.#present
      .flatMap(({ startNs, endNs, workEndNs }) => [startNs, endNs, workEndNs])
      .filter((ns) => ns >= fromNs || !this.#spentAt.has(ns))
      .sort((a, b) => b - a);
  }

  /** In time order. */
  spend(part: keyof Spent, fromNs: number, toNs: number): void {
    const moments = this.#moments;
    const spent = this.#spent;
    while (moments.length > 0 && moments[moments.length - 1] < toNs) {
      const ns = moments.pop()!;
      this.#spentAt.set(ns, { ...spent, [part]: spent[part] + Math.max(0, ns - fromNs) });
    }
    spent[part] += toNs - fromNs;
  }

  leave(): void {
    for (const ns of this.#moments.splice(0)) this.#spentAt.set(ns, { ...this.#spent });
  }

  /** A step that gave the GPU nothing is left out. */
  list(gpu: Gpu): Step[] {
    const steps: Step[] = [];
    for (const step of [...this.#all.values()].sort((a, b) => a.startNs - b.startNs)) {
      const startNs = Math.max(step.startNs, steps.at(-1)?.endNs ?? -Infinity);
      const endNs = Math.max(step.endNs, step.workEndNs);
      if (step.workEndNs === -Infinity || endNs <= startNs) continue;
      const spent = (part: keyof Spent): number => this.#spentAt.get(endNs)![part] - this.#spentAt.get(startNs)![part];
      const spanNs = endNs - startNs - spent('paused');
      const [computeNs, communicationNs, copyOnlyNs] = [spent('compute'), spent('communication'), spent('copy')];
      const idleNs = spanNs - computeNs - communicationNs - copyOnlyNs;
      steps.push({ name: step.name, ...gpu, startNs, endNs, spanNs, computeNs, communicationNs, copyOnlyNs, idleNs });
    }
    return steps;
  }
}
