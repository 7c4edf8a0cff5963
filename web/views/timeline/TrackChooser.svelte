<script lang="ts">
  import { formatCount, plural, unitSymbol } from '../../../shared/base/units.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { underHeadings } from './rows.ts';
  import { matchesFilter, sourceOf } from './track.ts';
  import type { TrackChoice } from './track-choice.svelte.ts';

  let { tracks, open = $bindable() }: { tracks: TrackChoice; open: boolean } = $props();
  let query = $state('');

  const MAX_LISTED = 300;
  const matching = $derived(tracks.all.filter((track) => matchesFilter(track, tracks.nameOf(sourceOf(track)), query)));
  const listed = $derived(underHeadings(matching, tracks.nameOf).slice(0, MAX_LISTED));
  const unlisted = $derived(matching.length - listed.filter(({ kind }) => kind !== 'heading').length);
  const ids = $derived(matching.map(({ id }) => id));
  const chosen = $derived(new Set(tracks.chosen.map(({ id }) => id)));
</script>

<Dialog bind:open title="Tracks" width={680}>
  <input
    type="search"
    aria-label="Find tracks"
    placeholder="Find among {plural(tracks.all.length, 'track')}"
    bind:value={query}
  />
  <div class="list">
    {#each listed as item (item.id)}
      {#if item.kind === 'heading'}
        <h3 class="eyebrow">{item.title}</h3>
      {:else}
        <label title={item.kind === 'series' ? item.series.description : undefined}>
          <input
            type="checkbox"
            checked={chosen.has(item.id)}
            onchange={({ currentTarget }) => tracks.setShown([item.id], currentTarget.checked)}
          />
          <span class="truncate spacer">{item.title}</span>
          {#if item.kind === 'series'}
            <span class="muted small">
              {[item.series.group, unitSymbol(item.series.unit)].filter(Boolean).join(' · ')}
            </span>
          {/if}
        </label>
      {/if}
    {:else}
      <p class="muted">No track matches.</p>
    {/each}
    {#if unlisted > 0}<p class="muted">Type to find the other {formatCount(unlisted)}.</p>{/if}
  </div>
  {#snippet actions()}
    <button onclick={() => tracks.setShown(ids, true)}>Show {query ? 'these' : 'all'}</button>
    <button onclick={() => tracks.setShown(ids, false)}>Hide {query ? 'these' : 'all'}</button>
    <button onclick={() => tracks.reset()}>Reset</button>
    <span class="spacer"></span>
    <button class="primary" onclick={() => (open = false)}>Done</button>
  {/snippet}
</Dialog>

<style>
  .list {
    height: 52vh;
    overflow: auto;
  }
  h3 {
    position: sticky;
    top: 0;
    padding: 8px 6px 4px;
    background: var(--surface);
  }
  label {
    display: flex;
    gap: 8px;
    height: 26px;
    padding: 0 6px;
    border-radius: var(--radius);
  }
  label:hover {
    background: var(--hover);
  }
  p {
    padding: 6px;
  }
</style>
