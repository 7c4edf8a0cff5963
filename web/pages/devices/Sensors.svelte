<!-- @component Every sensor of a tile, or of a card and its tiles, by kind. -->
<script lang="ts">
  import { sensorGroups, sensorKinds } from '../../../shared/telemetry/quantities.ts';
  import MissingValue from '../../ui/MissingValue.svelte';
  import type { CardLocation } from './locations.ts';
  import SensorTable from './SensorTable.svelte';

  const { location }: { location: CardLocation } = $props();
  const { card, tile } = $derived(location);
  const shown = $derived(
    card.sensors.filter((sensor) => tile === null || sensor.tile === null || sensor.tile === tile),
  );
</script>

<div class="sensors">
  {#each sensorKinds as kind (kind)}
    {const sensors = $derived(shown.filter((sensor) => sensor.kind === kind))}
    {const absent = $derived(card.absent[kind])}
    <section class="card stack" aria-label={sensorGroups[kind]}>
      <h3>{sensorGroups[kind]}</h3>
      {#if sensors.length > 0}
        <SensorTable {sensors} divided={card.tiles.length > 0} />
      {:else}
        <MissingValue missing={absent ?? { reason: 'unsupported', message: 'This tile has none.' }} full />
      {/if}
    </section>
  {/each}
</div>

<style>
  .sensors {
    display: flex;
    flex-wrap: wrap;
    gap: 12px;
    padding: 12px;
  }
  section {
    flex: 1 1 auto;
    min-width: min(340px, 100%);
    max-width: 100%;
  }
</style>
