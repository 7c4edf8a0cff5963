<!-- @component Live data or a recording on one time axis. It fills a flex parent, and keeps its view in the URL. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SpanTrack, TimelineIndex, TimeRange } from '../../../shared/model/timeline.ts';
  import { plural } from '../../../shared/base/units.ts';
  import { load } from '../../core/task.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import { openingSeries } from './opening-series.ts';
  import { timeRangeOf } from './hit.ts';
  import { TimelineModel, type Note } from './model.svelte.ts';
  import { heightOf } from './rows.ts';
  import TimeScale from './TimeScale.svelte';
  import Toolbar from './Toolbar.svelte';
  import TrackPane from './TrackPane.svelte';

  interface Props {
    /** `live` or a recording's id. To change it, put the component in a `{#key}`. */
    source: string;
    /** The series to show, in order. The user may add to them and hide some. */
    tracks?: (index: TimelineIndex) => string[];
    spanTracks?: (track: SpanTrack) => boolean;
    notes?: Note[];
    /** How much of live data is shown at first. */
    windowNs?: number;
    /** For the file of a saved picture. */
    name?: string;
    /** Bind it to follow it. */
    selection?: TimeRange | null;
    /** The ids of the series on its tracks. Bind it to follow it. */
    shown?: string[];
    selectionActions?: Snippet<[TimeRange]>;
    /** In place of the usual words when there are no tracks. */
    empty?: Snippet;
  }

  let {
    source,
    tracks = (index) => openingSeries(index),
    spanTracks = () => true,
    notes = [],
    windowNs = 10e9,
    name = 'zescope',
    selection = $bindable(),
    shown = $bindable(),
    selectionActions,
    empty,
  }: Props = $props();

  // svelte-ignore state_referenced_locally
  const model = new TimelineModel({
    source,
    defaultSeries: (index) => tracks(index),
    showsSpans: (track) => spanTracks(track),
    defaultWindowNs: () => windowNs,
    notes: () => notes,
  });

  const trace = load(async () => (model.isTrace ? import('./trace/tools.ts') : undefined));
  const tools = $derived(trace.value);
  const showsDetails = $derived(model.viewport.selection !== null || model.settings.table);
  const details = load(async () => (showsDetails ? import('./Details.svelte') : undefined));
  const Details = $derived(details.value?.default);

  $effect(() => void (selection = model.viewport.selection && timeRangeOf(model.viewport.selection)));
  $effect(() => void (shown = model.tracks.series.map(({ id }) => id)));
</script>

<div class="timeline">
  <Toolbar {model} {name}>
    {#if tools}<tools.Search {model} />{/if}
  </Toolbar>
  <ErrorNotice error={model.data.error ?? trace.error ?? details.error} />
  {#if tools}<tools.Loader {model} />{/if}
  {#if model.data.index}
    <TimeScale {model} bind:width={model.width} />
    {#if model.pinnedRows.length > 0}
      <div class="pane pinned" style:height="{heightOf(model.pinnedRows) + 1}px">
        <TrackPane {model} {tools} rows={model.pinnedRows} label="Pinned tracks" />
      </div>
    {/if}
    {#if model.rows.length > 0}
      <div class="pane main">
        <TrackPane
          {model}
          {tools}
          rows={model.rows}
          label="Tracks"
          bind:scrollTop={model.scrollTop}
          bind:height={model.paneHeight}
        />
      </div>
    {:else if model.settings.filter || model.settings.hidden.length > 0}
      <EmptyState title="No other track to show" message="The rest are hidden or do not match the filter.">
        <button onclick={() => model.tracks.reset()}>Reset the tracks</button>
      </EmptyState>
    {:else if model.pinnedRows.length > 0}
      <div class="spacer"></div>
    {:else if empty}
      {@render empty()}
    {:else}
      <EmptyState
        title="No tracks to show"
        message={model.tracks.all.length > 0 ? 'Choose some under Tracks.' : 'This timeline has no data.'}
      />
    {/if}
    {#if model.tracks.leftOut > 0}
      <p class="notice small">Filter the tracks to reach {plural(model.tracks.leftOut, 'more track')}.</p>
    {/if}
    {#if showsDetails && Details}<Details {model} {tools} {selectionActions} />{/if}
  {:else if !model.data.error}
    <Loading />
  {/if}
</div>

<style>
  .timeline {
    --label-width: clamp(248px, round(16vw, 4px), 320px);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }
  .pane {
    position: relative;
  }
  .pinned {
    flex: none;
    max-height: 40%;
    border-bottom: 1px solid var(--border-strong);
  }
  .main {
    flex: 1 1 0;
    min-height: 60px;
  }
  .main > :global(section) {
    position: absolute;
    inset: 0;
  }
  @media (width < 860px) {
    .timeline {
      --label-width: 170px;
    }
  }
</style>
