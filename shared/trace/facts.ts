// A trace is boiled down to facts: stretches of time, each with a label. Every figure of an explanation is a sum of
// facts by label, so a recording can keep sums for blocks of them, and answer for any range without reading them all.
import type { TimeRange } from '../model/timeline.ts';
import type { TraceTrack } from './columns.ts';
import type { Gpu, Step } from './explanation.ts';

export const factTypes = [
  /** A span as it came. It counts whole in a range that it touches, where the others are cut to the range. */
  'span',
  'compute',
  'communication',
  'copy',
  'idle',
  /** Compiling before a GPU's first work, or communication after its last. */
  'outside',
  'throttled',
  /** From a launch to the start of its work. */
  'queued',
] as const;

export interface Label {
  type: (typeof factTypes)[number];
  /** A span's track, or else the GPU. */
  owner: number;
  /** A span's role, an idle cause, or that a copy is pageable. */
  tag: string;
  /** These four are places in `names`, where 0 is the empty one. */
  name: number;
  operator: number;
  shapes: number;
  range: number;
}

/** What facts refer to, and the figures that are no sums of them. */
export interface Catalogue {
  names: string[];
  tracks: TraceTrack[];
  gpus: Gpu[];
  labels: Label[];
  steps: Step[];
}

export type FactVisitor = (label: number, startNs: number, endNs: number) => void;

type Branch = Map<string | number, Branch | number>;

/** Numbers labels. A tree of maps finds one several times faster than a key made of its parts would. */
export class Labels {
  readonly all: Label[] = [];
  readonly #root: Branch = new Map();

  idOf(type: Label['type'], owner: number, tag = '', name = 0, operator = 0, shapes = 0, range = 0): number {
    const leaves = below(below(below(below(below(below(this.#root, type), owner), tag), range), operator), shapes);
    let id = leaves.get(name) as number | undefined;
    if (id === undefined)
      leaves.set(name, (id = this.all.push({ type, owner, tag, name, operator, shapes, range }) - 1));
    return id;
  }
}

function below(branch: Branch, key: string | number): Branch {
  let next = branch.get(key) as Branch | undefined;
  if (!next) branch.set(key, (next = new Map()));
  return next;
}

/** The facts of one label, and the range that holds them. */
export interface Total extends TimeRange {
  label: number;
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
  longestStartNs: number;
}

export class Totals {
  readonly byLabel = new Map<number, Total>();

  readonly add: FactVisitor = (label, startNs, endNs) => {
    const ns = endNs - startNs;
    this.merge({ label, count: 1, totalNs: ns, minNs: ns, maxNs: ns, longestStartNs: startNs, startNs, endNs });
  };

  merge(more: Total): void {
    const total = this.byLabel.get(more.label);
    if (!total) return void this.byLabel.set(more.label, { ...more });
    total.count += more.count;
    total.totalNs += more.totalNs;
    if (more.minNs < total.minNs) total.minNs = more.minNs;
    if (more.maxNs > total.maxNs) [total.maxNs, total.longestStartNs] = [more.maxNs, more.longestStartNs];
    if (more.startNs < total.startNs) total.startNs = more.startNs;
    if (more.endNs > total.endNs) total.endNs = more.endNs;
  }
}

export interface FactRange extends TimeRange {
  /** Whether spans too count only with their part inside. */
  cutsSpans?: boolean;
}

/** Passes on the facts of a range. */
export function within(range: FactRange, labels: Label[], visit: FactVisitor): FactVisitor {
  return (label, startNs, endNs) => {
    if (endNs < range.startNs || startNs > range.endNs) return;
    const isSpan = labels[label].type === 'span';
    if (isSpan && !range.cutsSpans) return visit(label, startNs, endNs);
    const [fromNs, toNs] = [Math.max(startNs, range.startNs), Math.min(endNs, range.endNs)];
    if (isSpan || toNs > fromNs) visit(label, fromNs, toNs);
  };
}

/** A trace's facts, whether they are stored or found anew. */
export interface TraceFacts {
  totals(range: FactRange): { catalogue: Catalogue; totals: Iterable<Total> };
  /** Gives the facts of a range to the visitor that `visitorFor` makes. */
  scan(range: TimeRange, visitorFor: (labels: Label[]) => FactVisitor): Catalogue;
}
