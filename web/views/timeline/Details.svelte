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
  import ValuesTable from './ValuesTable.svelte';

  const { model, selectionActions }: { model: TimelineModel; selectionActions?: Snippet<[TimeRange]> } = $props();

  const TABS = [
    { id: 'statistics', title: 'Statistics', table: StatisticsTable },
    { id: 'events', title: 'Events', table: EventsTable },
    { id: 'values', title: 'Values', table: ValuesTable },
  ];
  const PACE_MS = { following: 1000, dragging: 150 };
  let tab = $state('statistics');
  let percent = $state(38);

  const { viewport, settings } = $derived(model);
  const selection = $derived(viewport.selection);
  const start = $derived((selection ?? viewport.range).start);
  const end = $derived((selection ?? viewport.range).end);
  const range = paced(
    () => ({ start, end }),
    () => (viewport.following ? PACE_MS.following : PACE_MS.dragging),
  );
  const Table = $derived(TABS.find(({ id }) => id === tab)!.table);

  const isLiveSelection = $derived(model.live && selection !== null);
  load(async () => isLiveSelection && api.call(keepSelection, { id: PAGE_ID, ...timeRangeOf(range.current) }));

  function close(): void {
    viewport.selection = null;
    settings.table = false;
  }
</script>

<Splitter label="Height of the details" pane="bottom" bind:percent />
<section aria-label="Details" style:height="{percent}%">
  <Tabs label="Details" tabs={TABS} bind:selected={tab}>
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
    {#if model.picked}<div class="picked"><EventFacts event={model.picked} /></div>{/if}
    <Table {model} range={range.current} />
  </Tabs>
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    min-height: 0;
  }
  .picked {
    padding: 6px 10px;
    border-bottom: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
