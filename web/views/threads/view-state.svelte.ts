import * as z from 'zod';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import type { ThreadOverview } from '../../../shared/threads/overview.ts';
import { confined, type Interval } from '../../ui/canvas/interval.ts';
import { fromField, intervalField, marksField, toField, type IntervalField } from '../../ui/canvas/marks.ts';
import type { Viewport } from '../../ui/canvas/viewport.ts';
import { urlState } from '../../core/router.svelte.ts';
import { choice, select, type Choice, type Selection } from './selection.ts';

const PANELS = ['charts', 'cores', 'regions', 'counters', 'records', 'groups', 'durations', 'occupancy'] as const;
export type Panel = (typeof PANELS)[number];

/** While a range is being dragged over this many records, the other views wait for the pointer to rest. */
const MANY_RECORDS = 100_000;
const REST_MS = 150;
const MIN_RANGE_CYCLES = 200;

/** What the linked views of one table share. All of it but the pointer is in the URL. Make it in a component. */
export class ViewState implements Viewport {
  /** Undefined while there is only an overview, which can be zoomed but has no records to select. */
  readonly model: ThreadModel | undefined;
  readonly bounds: Interval;
  readonly minLength: number;
  pointer = $state<number | null>(null);
  /** The records that every view brings out, or null when nothing is selected. */
  readonly selected: Selection | null;

  readonly #url = urlState({
    threadRange: intervalField.optional(),
    threadSpan: intervalField.optional(),
    threadMarks: marksField,
    threadChoice: choice.optional(),
    threadPanel: z.enum(PANELS).default('charts'),
    threadLanes: z.enum(['fit', 'tall']).default('fit'),
  });
  #restedSelection = $state.raw(this.selection);

  constructor(shown: () => ThreadModel | ThreadOverview) {
    const { count, spanCycles } = shown().headline;
    this.bounds = { start: 0, end: spanCycles ?? 0 };
    this.minLength = Math.min(MIN_RANGE_CYCLES, this.bounds.end);
    this.model = $derived.by(() => {
      const current = shown();
      return 'sketch' in current ? undefined : current;
    });
    this.selected = $derived(this.model ? select(this.model, this.choice, this.#restedSelection) : null);
    $effect(() => {
      const { selection } = this;
      const timer = setTimeout(() => (this.#restedSelection = selection), count > MANY_RECORDS ? REST_MS : 0);
      return () => clearTimeout(timer);
    });
  }

  get range(): Interval {
    const { threadRange } = this.#url;
    return threadRange ? confined(fromField(threadRange), this.bounds, this.minLength) : this.bounds;
  }

  set range(range: Interval) {
    this.#url.threadRange = range.start <= 0 && range.end >= this.bounds.end ? undefined : toField(range);
  }

  get selection(): Interval | null {
    return this.#url.threadSpan ? fromField(this.#url.threadSpan) : null;
  }

  set selection(selection: Interval | null) {
    this.#url.threadSpan = selection ? toField(selection) : undefined;
  }

  get marks(): IntervalField[] {
    return this.#url.threadMarks;
  }

  set marks(marks: IntervalField[]) {
    this.#url.threadMarks = marks;
  }

  get choice(): Choice | undefined {
    return this.#url.threadChoice;
  }

  set choice(chosen: Choice | undefined) {
    this.#url.threadChoice = chosen;
  }

  get panel(): Panel {
    return this.#url.threadPanel;
  }

  set panel(panel: Panel) {
    this.#url.threadPanel = panel;
  }

  /** Whether lanes have a readable height and scroll, rather than all fitting. */
  get tall(): boolean {
    return this.#url.threadLanes === 'tall';
  }

  set tall(tall: boolean) {
    this.#url.threadLanes = tall ? 'tall' : 'fit';
  }

  /** The selected records, or else all. */
  get records(): Uint32Array {
    return this.selected?.records ?? this.model?.valid ?? new Uint32Array();
  }

  isChosen(chosen: Choice): boolean {
    return JSON.stringify(chosen) === JSON.stringify(this.choice);
  }

  toggle(chosen: Choice): void {
    this.choice = this.isChosen(chosen) ? undefined : chosen;
  }

  clear(): void {
    this.choice = undefined;
    this.selection = null;
  }
}
