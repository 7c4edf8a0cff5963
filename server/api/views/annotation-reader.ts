import type { Annotations, TimeRange } from '../../../shared/model/timeline.ts';
import type { TimelineSource } from '../../storage/source.ts';

const FIRST_STEPS = 16;
const SLICE_MS = 5;

/** Reads a range's spans and gaps slice by slice, since those of a large trace's whole view take a second. */
export class AnnotationReader {
  isDone = false;
  readonly #range: TimeRange;
  readonly #resolutionNs: number;
  /** Undefined before the first slice, which also has what reaches into the range. */
  #fromNs?: number;
  #steps = FIRST_STEPS;

  constructor(range: TimeRange, resolutionNs: number) {
    this.#range = range;
    this.#resolutionNs = resolutionNs;
  }

  /** What starts in the next slice. Slices end on steps of the resolution, across which no spans are merged. */
  next(source: Pick<TimelineSource, 'annotations'>): Annotations {
    const [fromNs, stepNs] = [this.#fromNs, this.#resolutionNs];
    const startNs = fromNs ?? this.#range.startNs;
    const toNs = (Math.floor(startNs / stepNs) + this.#steps) * stepNs;
    // So far out on the axis that a double has no such steps, one slice must do.
    this.isDone = toNs > this.#range.endNs || !(toNs > startNs);
    this.#fromNs = toNs;

    const beganMs = performance.now();
    const { spans, gaps } = source.annotations({ startNs, endNs: this.isDone ? this.#range.endNs : toNs }, stepNs);
    const tookMs = performance.now() - beganMs;
    if (tookMs < SLICE_MS) this.#steps *= 2;
    else if (tookMs > 2 * SLICE_MS) this.#steps = Math.max(FIRST_STEPS, this.#steps / 2);

    const isOwn = ({ startNs }: TimeRange): boolean =>
      startNs >= (fromNs ?? -Infinity) && (this.isDone || startNs < toNs);
    return { spans: spans.filter(isOwn), gaps: gaps.filter(isOwn) };
  }
}
