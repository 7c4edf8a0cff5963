// The open block of each scale of view.
import { remember } from '../../shared/base/remember.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { OpenBlock, SPANS_PER_BLOCK, type PlacedSpans } from './span-block.ts';
import { CELL_SCALES } from './span-scales.ts';

/** These blocks stay open for long, and each commit writes them again. */
const CROWDS_PER_BLOCK = 1000;
const FINEST_CELL_NS = 2 ** CELL_SCALES[0];

/**
 * Short spans of a track that start in one of the finest cells. They belong to the same crowd at every scale, so they
 * join those together.
 */
interface Run extends TimeRange {
  /** NaN while there is no run. */
  cell: number;
  count: number;
}

/** NaN for a span that is too long to be in a run. */
const cellOf = (startNs: number, endNs: number): number =>
  endNs - startNs <= FINEST_CELL_NS ? Math.floor(startNs / FINEST_CELL_NS) : NaN;

/** Goes on from a span until one is not in the run of its type's track, and gives that one's position. */
function extendRuns({ type, startNs, endNs }: PlacedSpans, first: number, runs: Run[]): number {
  for (let span = first; span < type.length; span++) {
    const run = runs[type[span]];
    if (cellOf(startNs[span], endNs[span]) !== run.cell) return span;
    run.count++;
    if (startNs[span] < run.startNs) run.startNs = startNs[span];
    if (endNs[span] > run.endNs) run.endNs = endNs[span];
  }
  return type.length;
}

/** A track's crowds in a block: the places of their records by cell, and the one that was last joined. */
interface Crowds {
  places: Map<number, number>;
  cell: number;
  place: number;
}

/** The block of a scale that is being filled. */
export class Filling {
  readonly block: OpenBlock;
  readonly cellNs: number;
  /** Its row, once it has one. */
  id: number | null = null;
  isChanged = false;
  readonly #crowds: (Crowds | undefined)[] = [];

  constructor(readonly scale: number) {
    this.block = new OpenBlock(scale === 0 ? SPANS_PER_BLOCK : CROWDS_PER_BLOCK);
    this.cellNs = 2 ** scale;
  }

  /** Counts a span in its crowd. If there is none yet, the next record is taken to start it, and the result is false. */
  join(track: number, startNs: number, endNs: number): boolean {
    const cell = Math.floor(startNs / this.cellNs);
    const crowds = (this.#crowds[track] ??= { places: new Map<number, number>(), cell: NaN, place: 0 });
    if (crowds.cell !== cell) {
      const place = crowds.places.get(cell);
      crowds.cell = cell;
      crowds.place = place ?? this.block.nextPlace;
      if (place === undefined) {
        crowds.places.set(cell, crowds.place);
        return false;
      }
    }
    this.block.join(crowds.place, 1, startNs, endNs);
    return true;
  }

  /** Counts a run in the crowd that its track last joined or started. */
  joinRun(track: number, { count, startNs, endNs }: Run): void {
    this.block.join(this.#crowds[track]!.place, count, startNs, endNs);
    this.isChanged = true;
  }
}

export class Fillings {
  readonly #all = [0, ...CELL_SCALES].map((scale) => new Filling(scale));
  /** By track: the spans that the crowds have yet to count. */
  readonly #runs = new Map<number, Run>();
  readonly #running = new Set<number>();
  readonly #onFull: (filling: Filling) => void;

  constructor(onFull: (filling: Filling) => void) {
    this.#onFull = onFull;
  }

  /** With all spans so far. */
  get all(): Filling[] {
    this.#endRuns();
    return this.#all;
  }

  add(spans: PlacedSpans): void {
    const { length } = spans.type;
    for (let span = 0; span < length; this.#noteAdded(0)) span = this.#all[0].block.addFrom(spans, span);
    const runs = spans.types.map(({ track }) => this.#runOf(track));
    for (let span = 0; (span = extendRuns(spans, span, runs)) < length; span++)
      this.#addToCrowds(spans, span, runs[spans.type[span]]);
  }

  #runOf(track: number): Run {
    return remember(this.#runs, track, () => ({ cell: NaN, count: 0, startNs: NaN, endNs: NaN }));
  }

  /** A short span starts a run. */
  #addToCrowds(spans: PlacedSpans, span: number, run: Run): void {
    const { track } = spans.types[spans.type[span]];
    const startNs = spans.startNs[span];
    const endNs = spans.endNs[span];
    this.#endRun(track, run);
    let hasCrowds = true;
    for (let level = 1; level < this.#all.length; level++) {
      const filling = this.#all[level];
      filling.isChanged = true;
      if (endNs - startNs <= filling.cellNs && filling.join(track, startNs, endNs)) continue;
      filling.block.addFrom(spans, span, span + 1);
      if (this.#noteAdded(level)) hasCrowds = false;
    }
    if (!hasCrowds) return;
    run.cell = cellOf(startNs, endNs);
    run.startNs = startNs;
    run.endNs = endNs;
    this.#running.add(track);
  }

  /** Says whether the block was full. Its crowds end with it. */
  #noteAdded(level: number): boolean {
    const filling = this.#all[level];
    filling.isChanged = true;
    if (!filling.block.isFull) return false;
    if (level > 0) this.#endRuns();
    this.#onFull(filling);
    this.#all[level] = new Filling(filling.scale);
    return true;
  }

  #endRun(track: number, run: Run): void {
    if (run.count > 0) for (let level = 1; level < this.#all.length; level++) this.#all[level].joinRun(track, run);
    run.cell = NaN;
    run.count = 0;
  }

  #endRuns(): void {
    for (const track of this.#running) this.#endRun(track, this.#runOf(track));
    this.#running.clear();
  }
}
