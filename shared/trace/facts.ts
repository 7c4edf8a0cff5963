// A trace is boiled down to facts: stretches of time, each with a label. Every figure of an explanation is a sum of
// facts by label, so a recording can keep sums for blocks of them, and answer for any range without reading them all.
import { remember } from '../base/remember.ts';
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

/** Numbers labels. Making a key costs more than the rest of a fact, so the last label of each hash is tried first. */
export class Labels {
  readonly all: Label[] = [];
  readonly #ids = new Map<string, number>();
  readonly #recent = new Int32Array(2 ** 16).fill(-1);

  idOf(type: Label['type'], owner: number, tag = '', name = 0, operator = 0, shapes = 0, range = 0): number {
    const own = Math.imul(type.length + 16 * tag.length + 256 * owner, 0x27d4eb2f) ^ Math.imul(name, 0x9e3779b1);
    const around = Math.imul(operator, 0x85ebca6b) ^ Math.imul(shapes, 0xc2b2ae35) ^ Math.imul(range, 0x165667b1);
    const slot = (own ^ around) >>> 16;
    const recent = this.#recent[slot];
    if (recent >= 0) {
      const label = this.all[recent];
      const isSame = label.type === type && label.owner === owner && label.tag === tag && label.name === name;
      if (isSame && label.operator === operator && label.shapes === shapes && label.range === range) return recent;
    }
    return (this.#recent[slot] = this.#lookUp({ type, owner, tag, name, operator, shapes, range }));
  }

  #lookUp(label: Label): number {
    const { type, owner, tag, name, operator, shapes, range } = label;
    const key = `${type} ${owner} ${name} ${operator} ${shapes} ${range} ${tag}`;
    return remember(this.#ids, key, () => this.all.push(label) - 1);
  }
}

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

export type Known = Pick<Catalogue, 'labels' | 'tracks'>;

export interface FactRange extends TimeRange {
  /** Whether spans too count only with their part inside. */
  cutsSpans?: boolean;
}

export const FACTS_PER_BATCH = 2 ** 13;

/** Takes a batch, which it may change and must not keep. */
export type FactTaker = (facts: FactBatch) => void;

/** A trace has millions of facts, so they travel in columns. */
export class FactBatch {
  length = 0;
  readonly label = new Int32Array(FACTS_PER_BATCH);
  readonly startNs = new Float64Array(FACTS_PER_BATCH);
  readonly endNs = new Float64Array(FACTS_PER_BATCH);
  readonly #take: FactTaker;

  constructor(take: FactTaker) {
    this.#take = take;
  }

  add(label: number, startNs: number, endNs: number): void {
    const at = this.length++;
    this.label[at] = label;
    this.startNs[at] = startNs;
    this.endNs[at] = endNs;
    if (at === FACTS_PER_BATCH - 1) this.flush();
  }

  flush(): void {
    if (this.length > 0) this.#take(this);
    this.length = 0;
  }
}

function keepWithin(facts: FactBatch, range: FactRange, labels: Label[]): void {
  const { label, startNs, endNs, length } = facts;
  const { startNs: firstNs, endNs: lastNs } = range;
  let kept = 0;
  while (kept < length && startNs[kept] >= firstNs && endNs[kept] <= lastNs) kept++;
  for (let at = kept; at < length; at++) {
    if (endNs[at] < firstNs || startNs[at] > lastNs) continue;
    const isSpan = labels[label[at]].type === 'span';
    const isWhole = isSpan && !range.cutsSpans;
    label[kept] = label[at];
    startNs[kept] = isWhole ? startNs[at] : Math.max(startNs[at], firstNs);
    endNs[kept] = isWhole ? endNs[at] : Math.min(endNs[at], lastNs);
    if (isSpan || endNs[kept] > startNs[kept]) kept++;
  }
  facts.length = kept;
}

/** Passes on the facts of a range. */
export function within(range: FactRange, labels: Label[], take: FactTaker): FactTaker {
  return (facts) => {
    keepWithin(facts, range, labels);
    take(facts);
  };
}

/** A trace's facts, whether they are stored or found anew. */
export interface TraceFacts {
  /** Without `joulesOf`, the totals' joules mean nothing. */
  totals(range: FactRange, joulesOf?: JoulesOf): { catalogue: Catalogue; totals: Iterable<Total> };
  /** Gives the facts of a range to the taker that `takerFor` makes. */
  scan(range: TimeRange, takerFor: (known: Known) => FactTaker): Catalogue;
}
