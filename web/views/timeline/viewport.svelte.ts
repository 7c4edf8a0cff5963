import type { TimeRange } from '../../../shared/model/timeline.ts';
import { confined, lengthOf, type Interval } from '../../ui/canvas/interval.ts';
import { fromField, toField } from '../../ui/canvas/marks.ts';
import type { Viewport } from '../../ui/canvas/viewport.ts';
import type { Settings } from './settings.ts';

/** A range this close to the present, as a fraction of its length, has reached it. */
const NEAR_PRESENT = 0.002;
/** A change of length by a factor within these is a step of a zoom. Less is a pan's rounding, and more is a jump. */
const ZOOM_STEP = { least: 1.002, most: 3 };
const ZOOM_REST_MS = 120;

export interface ViewportInputs {
  settings: Pick<Settings, 'range' | 'window' | 'selection'>;
  live: boolean;
  extent: () => TimeRange | undefined;
  defaultWindowNs: () => number;
  /** In device pixels. */
  width: () => number;
}

/** A timeline's viewport. On live data it follows the present until it is moved away, or something is selected. */
export class TimelineViewport implements Viewport {
  readonly minLength = 1000;
  pointer = $state<number | null>(null);
  #zooming = $state(false);
  #restTimer?: ReturnType<typeof setTimeout>;
  readonly #inputs: ViewportInputs;
  readonly #range = $derived.by(() => this.#currentRange());

  constructor(inputs: ViewportInputs) {
    this.#inputs = inputs;
  }

  get following(): boolean {
    return this.#inputs.live && this.#inputs.settings.range === undefined;
  }

  /** From a step of a zoom until it has rested. */
  get zooming(): boolean {
    return this.#zooming;
  }

  get windowNs(): number {
    return this.#inputs.settings.window ?? this.#inputs.defaultWindowNs();
  }

  get anchor(): number | undefined {
    return this.following ? 1 : undefined;
  }

  get bounds(): Interval {
    const { startNs, endNs } = this.#inputs.extent() ?? { startNs: 0, endNs: 0 };
    if (!this.#inputs.live) return { start: startNs, end: Math.max(endNs, startNs + this.minLength) };
    // A window may reach back further than the history does.
    const start = Math.min(startNs, this.#inputs.settings.range?.[0] ?? endNs - this.windowNs);
    return { start: Math.min(start, endNs - this.minLength), end: endNs };
  }

  get range(): Interval {
    return this.#range;
  }

  set range(range: Interval) {
    const { settings, live } = this.#inputs;
    this.#noteZoom(lengthOf(range) / lengthOf(this.range));
    const reachesPresent = live && range.end >= this.bounds.end - NEAR_PRESENT * lengthOf(range);
    // Following would carry a selection out of view.
    if (reachesPresent && (this.following || !settings.selection)) this.follow(lengthOf(range));
    else settings.range = !live && lengthOf(range) >= lengthOf(this.bounds) ? undefined : toField(range);
  }

  get selection(): Interval | null {
    const { selection } = this.#inputs.settings;
    return selection ? fromField(selection) : null;
  }

  set selection(selection: Interval | null) {
    if (selection) this.pause();
    this.#inputs.settings.selection = selection ? toField(selection) : undefined;
  }

  follow(windowNs = this.windowNs): void {
    const { settings, defaultWindowNs } = this.#inputs;
    settings.window = Math.round(windowNs) === defaultWindowNs() ? undefined : Math.round(windowNs);
    settings.range = undefined;
  }

  pause(): void {
    if (this.following) this.#inputs.settings.range = toField(this.range);
  }

  #noteZoom(ratio: number): void {
    const factor = Math.max(ratio, 1 / ratio);
    if (factor < ZOOM_STEP.least || factor > ZOOM_STEP.most) return;
    this.#zooming = true;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => (this.#zooming = false), ZOOM_REST_MS);
  }

  #currentRange(): Interval {
    const { settings, width } = this.#inputs;
    if (!this.following)
      return settings.range ? confined(fromField(settings.range), this.bounds, this.minLength) : this.bounds;
    // Moving by whole pixels keeps the picture from shimmering.
    const pixelNs = this.windowNs / Math.max(1, width());
    const end = Math.floor(this.bounds.end / pixelNs) * pixelNs + pixelNs;
    return { start: end - this.windowNs, end };
  }
}
