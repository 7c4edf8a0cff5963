// A trace is boiled down to facts: stretches of time, each with a label. Every figure of an explanation is a sum of
// facts by label, so a recording can keep sums for blocks of them, and answer for any range without reading them all.
import { remember } from '../base/remember.ts';
import { isWork } from '../model/sink.ts';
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

/** Numbers labels. Making a key costs more than the rest of a fact, so the last label of each hash is tried first. */
export class Labels {
  readonly all: Label[] = [];
  readonly #ids = new Map<string, number>();
  readonly #recent = new Int32Array(2 ** 16).fill(-1);

  idOf(type: Label['type'], owner: number, tag = '', name = 0, operator = 0, shapes = 0, range = 0): number {
    const slot = mix(mix(mix(mix(mix(type.length + 16 * tag.length, owner), name), operator), shapes), range) >>> 16;
    const recent = this.#recent[slot];
    if (recent >= 0) {
      const label = this.all[recent];
      const isSame = label.type === type && label.owner === owner && label.tag === tag && label.name === name;
      if (isSame && label.operator === operator && label.shapes === shapes && label.range === range) return recent;
    }
    const key = [type, owner, name, operator, shapes, range, tag].join();
    const add = (): number => this.all.push({ type, owner, tag, name, operator, shapes, range }) - 1;
    return (this.#recent[slot] = remember(this.#ids, key, add));
  }
}

const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x9e3779b1) ^ (hash >>> 15);

/** The facts of one label, and the range that holds them. */
export interface Total extends TimeRange {
  label: number;
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
  longestStartNs: number;
  /** What the card used while these kernels or copies ran. NaN if that is not known. */
  joules: number;
}

/** Undefined where nothing was measured. */
export type JoulesOf = (device: string, startNs: number, endNs: number) => number | undefined;
type Meter = (label: number, startNs: number, endNs: number) => number;
type Known = Pick<Catalogue, 'labels' | 'tracks'>;

/** A fact's joules, as far as it lies in a range. */
export function meterOf({ labels, tracks }: Known, range: TimeRange, joulesOf?: JoulesOf): Meter | undefined {
  if (!joulesOf) return undefined;
  return (label, startNs, endNs) => {
    const { type, owner } = labels[label];
    if (type !== 'span' || !isWork(tracks[owner])) return NaN;
    return joulesOf(tracks[owner].device, Math.max(startNs, range.startNs), Math.min(endNs, range.endNs)) ?? NaN;
  };
}

const sumOfKnown = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : a + b);

export class Totals {
  readonly #byLabel: (Total | undefined)[] = [];
  #list: Total[] = [];

  adder(meter?: Meter): FactVisitor {
    return (label, startNs, endNs) => {
      const total = this.#of(label);
      const ns = endNs - startNs;
      total.count++;
      total.totalNs += ns;
      if (ns < total.minNs) total.minNs = ns;
      if (ns > total.maxNs) {
        total.maxNs = ns;
        total.longestStartNs = startNs;
      }
      if (startNs < total.startNs) total.startNs = startNs;
      if (endNs > total.endNs) total.endNs = endNs;
      if (meter) total.joules = sumOfKnown(total.joules, meter(label, startNs, endNs));
    };
  }

  merge(more: Total): void {
    const total = this.#of(more.label);
    total.count += more.count;
    total.totalNs += more.totalNs;
    total.joules = sumOfKnown(total.joules, more.joules);
    if (more.minNs < total.minNs) total.minNs = more.minNs;
    if (more.maxNs > total.maxNs) [total.maxNs, total.longestStartNs] = [more.maxNs, more.longestStartNs];
    if (more.startNs < total.startNs) total.startNs = more.startNs;
    if (more.endNs > total.endNs) total.endNs = more.endNs;
  }

  /** In the order of their labels. */
  list(): Total[] {
    return this.#list.toSorted((a, b) => a.label - b.label);
  }

  clear(): void {
    for (const { label } of this.#list) this.#byLabel[label] = undefined;
    this.#list = [];
  }

  #of(label: number): Total {
    while (this.#byLabel.length <= label) this.#byLabel.push(undefined);
    let total = this.#byLabel[label];
    if (total) return total;
    const [count, totalNs, longestStartNs, joules] = [0, 0, 0, NaN];
    const [minNs, maxNs, startNs, endNs] = [Infinity, -Infinity, Infinity, -Infinity];
    total = { label, count, totalNs, minNs, maxNs, longestStartNs, startNs, endNs, joules };
    this.#list.push(total);
    return (this.#byLabel[label] = total);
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
  /** Without `joulesOf`, the totals' joules mean nothing. */
  totals(range: FactRange, joulesOf?: JoulesOf): { catalogue: Catalogue; totals: Iterable<Total> };
  /** Gives the facts of a range to the visitor that `visitorFor` makes. */
  scan(range: TimeRange, visitorFor: (known: Known) => FactVisitor): Catalogue;
}
