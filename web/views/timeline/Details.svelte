<!-- @component Tables for the selection, or for what is in view when nothing is selected. -->
<script module lang="ts">
  /** The server keeps one selection for each open page. */
  const PAGE_ID = Math.random().toString(36).slice(2);
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { keepSelection } from '../../../shared/api/timeline.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { lengthOf } from '../../ui/canvas/interval.ts';
  import { toggleMark } from '../../ui/canvas/marks.ts';
  import { fit } from '../../ui/canvas/viewport.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import Splitter from '../../ui/Splitter.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import EventFacts from './EventFacts.svelte';
  import EventsTable from './EventsTable.svelte';
  import { timeRangeOf } from './hit.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { paced } from './paced.svelte.ts';
  import StatisticsTable from './StatisticsTable.svelte';
  import type * as TraceTools from './trace/tools.ts';
  import ValuesTable from './ValuesTable.svelte';

  interface Props {
    model: TimelineModel;
    tools?: typeof TraceTools;
    selectionActions?: Snippet<[TimeRange]>;
  }
  const { model, tools, selectionActions }: Props = $props();

  const TABS = [
    { id: 'statistics', title: 'Statistics', table: StatisticsTable },
    { id: 'events', title: 'Events', table: EventsTable },
    { id: 'values', title: 'Values', table: ValuesTable },
  ];
  const PACE_MS = { following: 1000, dragging: 150 };
  /** An event of a trace leads to others, so by itself it takes no more room from the tracks than it needs. */
  const tabs = $derived([
    ...(tools && model.picked ? [{ id: 'event', title: 'Event', table: undefined }] : []),
    ...(tools ? [{ id: 'breakdown', title: 'Breakdown', table: tools.Breakdown }] : []),
    ...TABS,
  ]);
  let chosen = $state<string>();
  const usual = $derived(tabs[0].id === 'breakdown' && model.tracks.series.length > 0 ? TABS[0] : tabs[0]);
  const { id: tab, table: Table } = $derived(tabs.find(({ id }) => id === chosen) ?? usual);
  let percent = $state(38);

  const { viewport, settings } = $derived(model);
  const selection = $derived(viewport.selection);
  const start = $derived((selection ?? viewport.range).start);
  const end = $derived((selection ?? viewport.range).end);
  const range = paced(
    () => ({ start, end }),
    () => (viewport.following ? PACE_MS.following : PACE_MS.dragging),
  );

  const isLiveSelection = $derived(model.live && selection !== null);
  load(async () => isLiveSelection && api.call(keepSelection, { id: PAGE_ID, ...timeRangeOf(range.current) }));

  function close(): void {
    viewport.selection = null;
    settings.table = false;
  }
</script>

{#if Table}<Splitter label="Height of the details" pane="bottom" bind:percent />{/if}
<section aria-label="Details" class={{ brief: !Table }} style:height={Table && `${percent}%`}>
  <Tabs label="Details" {tabs} bind:selected={() => tab, (next) => (chosen = next)}>
    {#snippet actions()}
      <span class="small truncate">
        <strong data-testid="range-length">{formatDuration(lengthOf(range.current))}</strong>
        <span class="muted">
          {selection ? 'selected' : 'in view'}, from {model.clock.format(range.current.start, model.pixelNs)}
        </span>
      </span>
      {#if selection}
        <button onclick={() => fit(viewport, selection)}>Zoom to it</button>
        <button onclick={() => (settings.marks = toggleMark(settings.marks, selection))}>Mark</button>
        {@render selectionActions?.(timeRangeOf(selection))}
      {/if}
      <IconButton icon="close" label="Close the details" onclick={close} />
    {/snippet}
    {#if model.picked}
      <div class="picked" role="group" aria-label="Selected event">
        {#if tools}<tools.Links {model} event={model.picked} />{:else}<EventFacts event={model.picked} />{/if}
      </div>
    {/if}
    {#if Table}<Table {model} range={range.current} />{/if}
  </Tabs>
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    min-height: 0;
  }
  .brief {
    min-height: 122px;
    max-height: 38%;
    border-top: 1px solid var(--border-strong);
  }
  .picked {
    padding: 6px 10px;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
