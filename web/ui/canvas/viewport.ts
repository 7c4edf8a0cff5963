import { clamp } from '../../../shared/base/numbers.ts';
import { confined, lengthOf, scaled, shifted, valueAt, type Interval } from './interval.ts';

/** What a chart shows of its horizontal axis. The chart keeps the state; keys, gestures and the minimap change it. */
export interface Viewport {
  readonly bounds: Interval;
  /** The shortest range that may be shown. */
  readonly minLength: number;
  range: Interval;
  selection: Interval | null;
  /** Where the pointer is, from 0 at the left edge to 1 at the right; null when it is elsewhere. */
  pointer: number | null;
  /** Where keys zoom when there is no pointer, if not in the middle. */
  readonly anchor?: number;
}

const FIT_MARGIN = 1.1;

export function show(viewport: Viewport, range: Interval): void {
  viewport.range = confined(range, viewport.bounds, viewport.minLength);
}

/** A factor above 1 zooms out. The point at `fraction` of the width stays where it is. */
export function zoom(viewport: Viewport, factor: number, fraction = viewport.pointer ?? viewport.anchor ?? 0.5): void {
  const { range, bounds, minLength } = viewport;
  const length = clamp(lengthOf(range) * factor, minLength, lengthOf(bounds));
  show(viewport, scaled(range, length / lengthOf(range), valueAt(range, fraction)));
}

/** Moves right by a fraction of the width. */
export function pan(viewport: Viewport, fraction: number): void {
  show(viewport, shifted(viewport.range, fraction * lengthOf(viewport.range)));
}

export function fit(viewport: Viewport, interval: Interval): void {
  show(viewport, scaled(interval, FIT_MARGIN, valueAt(interval, 0.5)));
}
