<script lang="ts">
  import { ALL_DEVICES } from '../../shared/api/metrics.ts';
  import type { TileChoice } from './default-tracks.ts';
  import type { LiveSession } from './session.svelte.ts';

  const { session }: { session: LiveSession } = $props();
  const tiles = $derived<[TileChoice, string][]>([
    ['all', 'All'],
    ['card', 'Card'],
    ...Array.from({ length: session.tiles }, (_, tile): [number, string] => [tile, `Tile ${tile}`]),
  ]);
</script>

<select
  aria-label="Device"
  bind:value={() => (session.showsAll ? ALL_DEVICES : session.device?.uuid), (device) => session.chooseDevice(device!)}
>
  {#each session.gpus as { uuid, index, name } (uuid)}<option value={uuid}>{index}: {name}</option>{/each}
  {#if session.gpus.length > 1}<option value={ALL_DEVICES}>All devices</option>{/if}
</select>
{#if session.tiles > 1}
  <div class="segmented" role="group" aria-label="Tile">
    {#each tiles as [tile, title] (tile)}
      <button aria-pressed={session.scope.tile === tile} onclick={() => (session.view.tile = tile)}>{title}</button>
    {/each}
  </div>
{/if}

<style>
  select {
    min-width: 140px;
    max-width: 380px;
    font-weight: 500;
  }
</style>
