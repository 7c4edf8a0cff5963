<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatDuration, parseDuration } from '../../shared/units.ts';
  import { lengthOf } from '../canvas/interval.ts';
  import { markCommands } from '../canvas/marks.ts';
  import { show, viewportCommands } from '../canvas/viewport.ts';
  import { useCommands } from '../shell/commands.svelte.ts';
  import { download } from '../ui/files.ts';
  import Icon from '../ui/Icon.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import { timelinePng } from './export-png.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { restack, rowsInView } from './rows.ts';
  import TrackChooser from './TrackChooser.svelte';

  const { model, name, children }: { model: TimelineModel; name: string; children?: Snippet } = $props();
  // svelte-ignore state_referenced_locally (a timeline keeps one model)
  const { viewport, settings, live } = model;
  let choosing = $state(false);
  let filterField: HTMLInputElement;

  const WINDOWS = ['1 s', '10 s', '1 min', '10 min', '1 h', '24 h'];

  const toggleFollowing = (): void => (viewport.following ? viewport.pause() : viewport.follow());

  async function savePng(): Promise<void> {
    const rows = restack([...model.pinnedRows, ...rowsInView(model.rows, model.scrollTop, model.paneHeight)]);
    const { scene, width, marks } = model;
    const caption = model.clock.caption(viewport.range);
    download(await timelinePng({ scene, rows, width, caption, marks, selection: viewport.selection }), `${name}.png`);
  }

  useCommands('Timeline', [
    ...viewportCommands(viewport),
    { title: 'Show an event’s details', gesture: 'Click' },
    { title: 'Select the previous event', keys: [','], run: () => model.step(-1) },
    { title: 'Select the next event', keys: ['.'], run: () => model.step(1) },
    ...markCommands(viewport, settings),
    ...(live ? [{ title: 'Pause, or return to live', keys: ['L'], run: toggleFollowing }] : []),
    { title: 'Filter the tracks', keys: ['/'], run: () => filterField.select() },
    { title: 'Choose tracks', keys: ['Shift+T'], run: () => (choosing = true) },
    { title: 'Show or hide the table', keys: ['T'], run: () => (settings.table = !settings.table) },
    { title: 'Save the view as PNG', run: savePng },
  ]);
</script>

<div class="toolbar">
  {#if live}
    <button class={['follow', !viewport.following && 'primary']} onclick={toggleFollowing}>
      <Icon name={viewport.following ? 'pause' : 'play'} size={13} />{viewport.following ? 'Pause' : 'Return to live'}
    </button>
    <div class="segmented" role="group" aria-label="Time window">
      {#each WINDOWS as window (window)}
        {const windowNs = $derived(parseDuration(window))}
        <button
          aria-pressed={viewport.following && viewport.windowNs === windowNs}
          onclick={() => viewport.follow(windowNs)}
        >
          {window}
        </button>
      {/each}
    </div>
  {:else}
    <button disabled={settings.range === undefined} onclick={() => show(viewport, viewport.bounds)}>Show all</button>
  {/if}
  <span class="muted small" title="The time in view" data-testid="in-view">
    {formatDuration(lengthOf(viewport.range))}
  </span>
  <span class="spacer"></span>
  {@render children?.()}
  <input
    type="search"
    aria-label="Filter the tracks"
    placeholder="Filter tracks"
    bind:this={filterField}
    bind:value={settings.filter}
    onkeydown={({ key }) => (key === 'Escape' || key === 'Enter') && filterField.blur()}
  />
  <button onclick={() => (choosing = true)}>Tracks</button>
  <select aria-label="Vertical scale" title="Vertical scale" bind:value={settings.scale}>
    <option value="zero">From zero</option>
    <option value="fit">Fit the view</option>
    <option value="whole">Whole {live ? 'history' : 'recording'}</option>
  </select>
  <div class="icons">
    <IconButton
      icon="sliders"
      label="One scale for tracks of one unit"
      aria-pressed={settings.shared}
      onclick={() => (settings.shared = !settings.shared)}
    />
    <IconButton
      icon="table"
      label="Table"
      aria-pressed={settings.table}
      onclick={() => (settings.table = !settings.table)}
    />
    <IconButton icon="image" label="Save as PNG" onclick={savePng} />
  </div>
</div>
<TrackChooser tracks={model.tracks} bind:open={choosing} />

<style>
  .follow {
    width: 122px;
  }
  input {
    width: 116px;
  }
  .icons {
    display: flex;
  }
</style>
