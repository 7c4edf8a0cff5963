import type { RegionCost } from '../../../shared/threads/regions.ts';
import type { Heat, Lines, Mark } from './editor/annotations.ts';
import { lab } from './lab.svelte.ts';

/** What ties the results to lines of the source, in both directions. */
export class SourceLinks {
  /** The line of the main source that the cursor is in. */
  line = $state<number | null>(null);
  /** Lines for the editor to go to. */
  revealed = $state.raw<Lines & { file: string }>();
  heat = $state.raw<Heat[]>([]);
  marks = $state.raw<Mark[]>([]);
  /** Those of the last run, until the thread view narrows them to a selection. */
  costs: RegionCost[] = $derived(lab.run.value?.threads?.regions ?? []);

  reveal(first: number, last = first, file = lab.draft.content.source): void {
    if (!(file in lab.draft.content.files)) return;
    lab.draft.file = file;
    this.revealed = { file, first, last };
  }
}
