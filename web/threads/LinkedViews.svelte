<!-- @component The views of one model, which must not change while they are shown. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Finding } from '../../shared/threads/finding.ts';
  import { regionCosts, type RegionCost } from '../../shared/threads/regions.ts';
  import { plural } from '../../shared/units.ts';
  import { lengthOf, shifted, valueAt, type Interval } from '../canvas/interval.ts';
  import { markCommands } from '../canvas/marks.ts';
  import { fit, show, viewportCommands } from '../canvas/viewport.ts';
  import { useCommands } from '../shell/commands.svelte.ts';
  import { download } from '../ui/files.ts';
  import { chartsAsPng } from './export-png.ts';
  import FindingList from './FindingList.svelte';
  import { adjacentRecord } from './lane-layout.ts';
  import Lanes from './Lanes.svelte';
  import type { ThreadModel } from './model.ts';
  import Panels from './Panels.svelte';
  import ThreadFacts from './ThreadFacts.svelte';
  import { ViewState } from './view-state.svelte.ts';

  interface Props {
    model: ThreadModel;
    findings: Finding[];
    onlines?: (first: number, last: number) => void;
    oncosts?: (costs: RegionCost[]) => void;
    counters?: Snippet;
  }
  const { model, findings, onlines, oncosts, counters }: Props = $props();
  // svelte-ignore state_referenced_locally
  const view = new ViewState(model, findings);

  let element: HTMLElement;

  $effect(() => oncosts?.(regionCosts(model, view.records)));

  function extentOf(records: ArrayLike<number>): Interval {
    const extent = { start: Infinity, end: 0 };
    for (let k = 0; k < records.length; k++) {
      extent.start = Math.min(extent.start, model.start[records[k]]);
      extent.end = Math.max(extent.end, model.end[records[k]]);
    }
    return extent;
  }

  function step(by: 1 | -1): void {
    const record = adjacentRecord(model, view.choice && 'record' in view.choice ? view.choice.record : undefined, by);
    const { start, end } = extentOf([record]);
    view.choice = { record };
    if (end > view.range.start && start < view.range.end) return;
    show(view, shifted(view.range, start + Math.min(end - start, lengthOf(view.range)) / 2 - valueAt(view.range, 0.5)));
  }

  function showEvidence(finding: Finding): void {
    view.selection = null;
    view.range = view.bounds;
    view.toggle({ finding: finding.kind });
    if (!view.choice) return;
    if (finding.cores) view.panel = 'cores';
    if (finding.lines?.length) onlines?.(finding.lines[0], finding.lines.at(-1)!);
  }

  async function savePng(): Promise<void> {
    const caption = `${plural(model.valid.length, model.noun)}, ${model.table.provenance}. Occupancy and lanes against cycles.`;
    download(await chartsAsPng(element, caption), 'threads.png');
  }

  const onlyChosen = (): boolean => view.choice !== undefined && view.selection === null;
  useCommands('Threads', [
    ...viewportCommands(view),
    ...markCommands(view, view),
    { title: 'Select a thread', gesture: 'Click' },
    { title: 'Select the previous thread', keys: [','], run: () => step(-1) },
    { title: 'Select the next thread', keys: ['.'], run: () => step(1) },
    {
      title: 'Fit the selected threads',
      keys: ['F'],
      enabled: () => onlyChosen() && view.records.length > 0,
      run: () => fit(view, extentOf(view.records)),
    },
    { title: 'Clear the selected threads', keys: ['Escape'], enabled: onlyChosen, run: () => view.clear() },
    { title: 'Save the view as a PNG', run: savePng },
    { title: 'Expand or fit the lanes', keys: ['E'], run: () => (view.tall = !view.tall) },
  ]);
</script>

<section aria-label="Threads" bind:this={element}>
  <ThreadFacts {model} {findings} />
  {#if findings.length > 0}
    <FindingList {findings} isOpen={({ kind }) => view.isChosen({ finding: kind })} onselect={showEvidence} />
  {:else}
    <p class="none small muted">
      No findings: no stragglers, wasted wave, uneven cores or empty SIMD lanes show in these records.
    </p>
  {/if}
  <Lanes {view} />
  <Panels {view} {onlines} {counters} onsave={savePng} />
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    height: 100%;
    min-height: 440px;
    background: var(--surface);
  }
  .none {
    padding: 4px 12px;
    border-bottom: 1px solid var(--border);
    box-shadow: inset 3px 0 var(--good);
  }
</style>
