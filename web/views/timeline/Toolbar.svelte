<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatDuration, parseDuration } from '../../../shared/base/units.ts';
  import { timelineCommands } from '../../ui/canvas/commands.ts';
  import { lengthOf } from '../../ui/canvas/interval.ts';
  import { show } from '../../ui/canvas/viewport.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { download } from '../../ui/files.ts';
  import Icon from '../../ui/Icon.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import type { TimelineModel } from './model.svelte.ts';
  import { restack, rowsInView } from './rows.ts';
  import TrackChooser from './TrackChooser.svelte';

  const { model, name, children }: { model: TimelineModel; name: string; children: Snippet } = $props();
  // svelte-ignore state_referenced_locally (a timeline keeps one model)
  const { viewport, settings, live } = model;
  let choosing = $state(false);
  let filterField: HTMLInputElement;

  const WINDOWS = ['1 s', '10 s', '1 min', '10 min', '1 h', '24 h'].map((text) => [parseDuration(text), text] as const);

  const toggleFollowing = (): void => (viewport.following ? viewport.pause() : viewport.follow());
  const toggleTable = (): void => void (settings.table = !settings.table);

  async function savePng(): Promise<void> {
    const { timelinePng } = await import('./export-png.ts');
    const rows = restack([...model.pinnedRows, ...rowsInView(model.rows, model.scrollTop, model.paneHeight)]);
    const { scene, width, marks } = model;
    const caption = model.clock.caption(viewport.range);
    download(await timelinePng({ scene, rows, width, caption, marks, selection: viewport.selection }), `${name}.png`);
  }

  useCommands('Timeline', [
    ...timelineCommands({
      viewport,
      settings,
      item: 'event',
      selected: () => viewport.selection,
      clear: () => (viewport.selection = null),
      step: (direction) => model.step(direction),
      toggleTable,
      savePng,
    }),
    ...(live ? [{ title: 'Pause, or return to live', keys: ['L'], run: toggleFollowing }] : []),
    { title: 'Filter the tracks', keys: ['/'], run: () => filterField.select() },
    { title: 'Choose tracks', keys: ['Shift+T'], run: () => (choosing = true) },
  ]);
</script>

<div class="toolbar">
  {#if live}
    <button class={['follow', !viewport.following && 'primary']} onclick={toggleFollowing}>
      <Icon name={viewport.following ? 'pause' : 'play'} size={13} />{viewport.following ? 'Pause' : 'Return to live'}
    </button>
    <Segmented
      label="Time window"
      options={WINDOWS}
      bind:value={() => (viewport.following ? viewport.windowNs : undefined), (windowNs) => viewport.follow(windowNs)}
    />
  {:else}
    <button disabled={settings.range === undefined} onclick={() => show(viewport, viewport.bounds)}>Show all</button>
  {/if}
  <span class="muted small"><span data-testid="in-view">{formatDuration(lengthOf(viewport.range))}</span> in view</span>
  <span class="spacer"></span>
  {@render children()}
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
    <IconButton icon="table" label="Table" aria-pressed={settings.table} onclick={toggleTable} />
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
