<!-- @component The views of one table. Its model may take the place of its overview, but no other table's may. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Finding } from '../../../shared/threads/finding.ts';
  import type { ThreadModel } from '../../../shared/threads/model.ts';
  import type { ThreadOverview } from '../../../shared/threads/overview.ts';
  import { regionCosts, type RegionCost } from '../../../shared/threads/regions.ts';
  import { plural } from '../../../shared/base/units.ts';
  import { timelineCommands } from '../../ui/canvas/commands.ts';
  import { lengthOf, shifted, valueAt, type Interval } from '../../ui/canvas/interval.ts';
  import { show } from '../../ui/canvas/viewport.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { download } from '../../ui/files.ts';
  import Splitter from '../../ui/Splitter.svelte';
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
  let panelPercent = $state(33);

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

  useCommands('Threads', [
    ...timelineCommands({
      viewport: view,
      settings: view,
      item: untrack(() => headline.noun),
      selected: () => view.selection ?? (model && view.selected?.records.length ? extentOf(model, view.records) : null),
      clear: () => view.clear(),
      step,
      toggleTable: () => (view.panel = view.panel === 'records' ? 'charts' : 'records'),
      savePng,
    }),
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
  <Splitter label="Height of the details" pane="bottom" bind:percent={panelPercent} />
  <div class="panels" style:height="{panelPercent}%">
    {#if model}
      <Panels {view} {model} {onlines} {counters} onsave={savePng} />
    {:else}
      <p class="muted" role="status">
        The lanes are a preview until all {plural(headline.count, headline.noun)} are read…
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
    min-height: 150px;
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
