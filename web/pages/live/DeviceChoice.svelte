<script lang="ts">
  import { ALL_DEVICES } from '../../../shared/api/metrics.ts';
  import { deviceTitle } from '../../core/device-names.ts';
  import Segmented from '../../ui/Segmented.svelte';
  import type { TileChoice } from './default-tracks.ts';
  import type { LiveState } from './live-state.svelte.ts';

  const { live }: { live: LiveState } = $props();
  const tiles = $derived<[TileChoice, string][]>([
    ['all', 'All'],
    ['card', 'Card'],
    ...Array.from({ length: live.tiles }, (_, tile): [number, string] => [tile, `Tile ${tile}`]),
  ]);
</script>

<select
  aria-label="Device"
  bind:value={() => (live.showsAll ? ALL_DEVICES : live.device?.uuid), (device) => live.chooseDevice(device!)}
>
  {#each live.gpus as gpu (gpu.uuid)}<option value={gpu.uuid}>{deviceTitle(gpu)}</option>{/each}
  {#if live.gpus.length > 1}<option value={ALL_DEVICES}>All devices</option>{/if}
</select>
{#if live.tiles > 1}
  <Segmented label="Tile" options={tiles} bind:value={() => live.scope.tile, (tile) => (live.view.tile = tile)} />
{/if}

<style>
  select {
    min-width: 140px;
    max-width: 380px;
    font-weight: 500;
  }
</style>
