<!-- @component The views of one table. Its model may take the place of its overview, but no other table's may. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Finding } from '../../shared/threads/finding.ts';
  import type { ThreadModel } from '../../shared/threads/model.ts';
  import type { ThreadOverview } from '../../shared/threads/overview.ts';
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
  import Panels from './Panels.svelte';
  import ThreadFacts from './ThreadFacts.svelte';
  import { ViewState } from './view-state.svelte.ts';

  interface Props {
    shown: ThreadModel | ThreadOverview;
    onlines?: (first: number, last: number) => void;
    oncosts?: (costs: RegionCost[]) => void;
    counters?: Snippet;
  }
  const { shown, onlines, oncosts, counters }: Props = $props();
  const { headline, findings } = $derived(shown);
  const view = new ViewState(() => shown);
  const model = $derived(view.model);

  let element: HTMLElement;

  $effect(() => model && oncosts?.(regionCosts(model, view.records)));

  function extentOf({ start, end }: ThreadModel, records: ArrayLike<number>): Interval {
    const extent = { start: Infinity, end: 0 };
    for (let k = 0; k < records.length; k++) {
      extent.start = Math.min(extent.start, start[records[k]]);
      extent.end = Math.max(extent.end, end[records[k]]);
    }
    return extent;
  }

  function step(by: 1 | -1): void {
    if (!model) return;
    const record = adjacentRecord(model, view.choice && 'record' in view.choice ? view.choice.record : undefined, by);
    const { start, end } = extentOf(model, [record]);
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
    const caption = `${plural(headline.count - headline.invalid, headline.noun)}, ${headline.provenance}. Occupancy and lanes against cycles.`;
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
      run: () => model && fit(view, extentOf(model, view.records)),
    },
    { title: 'Clear the selected threads', keys: ['Escape'], enabled: onlyChosen, run: () => view.clear() },
    { title: 'Save the view as a PNG', run: savePng },
    { title: 'Expand or fit the lanes', keys: ['E'], run: () => (view.tall = !view.tall) },
  ]);
</script>

<section aria-label="Threads" bind:this={element}>
  <ThreadFacts {headline} />
  {#if findings.length > 0}
    <FindingList {findings} isOpen={({ kind }) => view.isChosen({ finding: kind })} onselect={showEvidence} />
  {:else}
    <p class="none small muted">
      No findings: no stragglers, wasted wave, uneven cores or empty SIMD lanes show in these records.
    </p>
  {/if}
  <Lanes {view} {shown} />
  <div class="panels">
    {#if model}
      <Panels {view} {model} {onlines} {counters} onsave={savePng} />
    {:else}
      <p class="muted" role="status">
        The lanes are a sketch until all {plural(headline.count, headline.noun)} are read…
      </p>
    {/if}
  </div>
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
  .panels {
    display: flex;
    flex: none;
    flex-direction: column;
    height: max(170px, 33%);
  }
  .panels > p {
    margin: auto;
  }
  .none {
    padding: 4px 12px;
    border-bottom: 1px solid var(--border);
    box-shadow: inset 3px 0 var(--good);
  }
</style>
