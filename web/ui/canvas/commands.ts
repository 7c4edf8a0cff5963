import type { Command } from '../../core/commands.svelte.ts';
import { DOUBLE_CLICK } from './gestures.ts';
import type { Interval } from './interval.ts';
import { toggleMark, type IntervalField } from './marks.ts';
import { fit, pan, show, zoom, type Viewport } from './viewport.ts';

const ZOOM_STEP = 1.25;
const PAN_STEP = 0.08;

/** What differs from one timeline to another. */
export interface TimelineControls {
  viewport: Viewport;
  settings: { marks: IntervalField[] };
  /** What a click selects, such as `event`. */
  item: string;
  /** The extent of what is selected, be it a range or items. */
  selected: () => Interval | null;
  clear: () => void;
  step: (direction: 1 | -1) => void;
  toggleTable: () => void;
  savePng: () => unknown;
}

const held = (hold: (steps: number) => void): Pick<Command, 'run' | 'hold'> => ({ run: () => hold(1), hold });

function movingCommands(viewport: Viewport): Command[] {
  const zooming = (sign: number): ReturnType<typeof held> =>
    held((steps) => zoom(viewport, ZOOM_STEP ** (sign * steps)));
  const panning = (sign: number): ReturnType<typeof held> => held((steps) => pan(viewport, sign * PAN_STEP * steps));
  return [
    { title: 'Zoom in', keys: ['KeyW', '+', '='], gesture: 'Ctrl+wheel, pinch', ...zooming(-1) },
    { title: 'Zoom out', keys: ['KeyS', '-'], ...zooming(1) },
    { title: 'Pan left', keys: ['KeyA', 'ArrowLeft'], gesture: 'Shift+drag, sideways wheel', ...panning(-1) },
    { title: 'Pan right', keys: ['KeyD', 'ArrowRight'], ...panning(1) },
    { title: 'Show all', keys: ['0'], run: () => show(viewport, viewport.bounds) },
    { title: 'Set or move the view', gesture: 'Drag in the overview' },
  ];
}

function selectingCommands({ viewport, settings, item, selected, clear, step }: TimelineControls): Command[] {
  const enabled = (): boolean => selected() !== null;
  const mark = (): unknown => (settings.marks = toggleMark(settings.marks, selected()!));
  return [
    { title: 'Select a range, or move its edges', gesture: 'Drag' },
    { title: 'Select what is in view', keys: ['Shift+A'], run: () => (viewport.selection = viewport.range) },
    { title: `Select one ${item}`, gesture: 'Click' },
    { title: `Select the previous ${item}`, keys: [','], run: () => step(-1) },
    { title: `Select the next ${item}`, keys: ['.'], run: () => step(1) },
    { title: 'Fit the selection', keys: ['F'], gesture: DOUBLE_CLICK, enabled, run: () => fit(viewport, selected()!) },
    { title: 'Clear the selection', keys: ['Escape'], run: clear },
    { title: 'Mark or unmark the selection', keys: ['M'], enabled, run: mark },
    { title: 'Remove all marks', enabled: () => settings.marks.length > 0, run: () => (settings.marks = []) },
  ];
}

/** The commands of every timeline: live data, a recording, and the lanes of a kernel's threads. */
export function timelineCommands(controls: TimelineControls): Command[] {
  return [
    ...movingCommands(controls.viewport),
    ...selectingCommands(controls),
    { title: 'Show or hide the table', keys: ['T'], run: controls.toggleTable },
    { title: 'Save the view as PNG', run: controls.savePng },
  ];
}
