import { clamp } from '../../shared/numbers.ts';
import type { Command } from '../shell/commands.svelte.ts';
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

const ZOOM_STEP = 1.25;
const PAN_STEP = 0.08;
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

/** The commands that every timeline has. */
export function viewportCommands(viewport: Viewport): Command[] {
  const held = (hold: (steps: number) => void): Pick<Command, 'run' | 'hold'> => ({ run: () => hold(1), hold });
  const hasSelection = (): boolean => viewport.selection !== null;
  return [
    {
      title: 'Zoom in',
      keys: ['KeyW', '+', '='],
      gesture: 'Ctrl+wheel, pinch',
      ...held((steps) => zoom(viewport, ZOOM_STEP ** -steps)),
    },
    { title: 'Zoom out', keys: ['KeyS', '-'], ...held((steps) => zoom(viewport, ZOOM_STEP ** steps)) },
    {
      title: 'Pan left',
      keys: ['KeyA', 'ArrowLeft'],
      gesture: 'Shift+drag, sideways wheel',
      ...held((steps) => pan(viewport, -PAN_STEP * steps)),
    },
    { title: 'Pan right', keys: ['KeyD', 'ArrowRight'], ...held((steps) => pan(viewport, PAN_STEP * steps)) },
    { title: 'Show all', keys: ['0'], run: () => show(viewport, viewport.bounds) },
    { title: 'Select a range, or move its edges', gesture: 'Drag' },
    { title: 'Select what is in view', keys: ['Shift+A'], run: () => (viewport.selection = viewport.range) },
    {
      title: 'Fit the selection',
      keys: ['F'],
      gesture: 'Double-click',
      enabled: hasSelection,
      run: () => fit(viewport, viewport.selection!),
    },
    { title: 'Clear the selection', keys: ['Escape'], enabled: hasSelection, run: () => (viewport.selection = null) },
  ];
}
