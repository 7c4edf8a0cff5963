<!-- @component A card's identity, with its tiles below it. -->
<script lang="ts">
  import { sensorGroups } from '../../../shared/telemetry/quantities.ts';
  import type { CardTelemetry, Identity } from '../../../shared/telemetry/state.ts';
  import { identityLabels, locationName } from '../../../shared/telemetry/text.ts';
  import Value from './Value.svelte';

  const { card }: { card: CardTelemetry } = $props();
  const fields = Object.entries(identityLabels) as [keyof Identity, string][];

  function sensorsAt(location: number | null): string {
    const groups = card.sensors.filter(({ tile }) => tile === location).map(({ kind }) => sensorGroups[kind]);
    return [...new Set(groups)].join(', ') || 'None';
  }
</script>

<section class="card stack">
  <h3>{card.name}</h3>
  <dl class="facts">
    <dt>UUID</dt>
    <dd class="mono">{card.uuid}</dd>
    {#each fields as [field, label] (field)}
      <dt>{label}</dt>
      <dd><Value reading={card.identity[field]} full /></dd>
    {/each}
    <dt>Read through</dt>
    <dd>{card.interface}</dd>
    <dt>Tiles</dt>
    <dd>{card.tiles.length || 'None'}</dd>
    <dt>Sensors</dt>
    <dd>{sensorsAt(null)}</dd>
  </dl>
  {#each card.tiles as { tile, uuid } (tile)}
    <section class="tile">
      <h4>{locationName(tile)}</h4>
      <dl class="facts">
        <dt>UUID</dt>
        <dd class={{ mono: uuid.value }}><Value reading={uuid} full /></dd>
        <dt>Sensors</dt>
        <dd>{sensorsAt(tile)}</dd>
      </dl>
    </section>
  {/each}
</section>

<style>
  .card {
    max-width: 760px;
    margin: 12px;
  }
  .tile {
    margin-left: 8px;
    padding-left: 14px;
    border-left: 2px solid var(--border);
  }
</style>
