<!-- @component A card's frequency domains, and the form that sets the GPU's range. -->
<script lang="ts">
  import { frequencyHoldsTopic, getFrequency, restoreFrequency, setFrequency } from '../../../shared/api/frequency.ts';
  import type { FrequencyDomain, FrequencyState } from '../../../shared/api/frequency.ts';
  import type { Reading } from '../../../shared/model/reading.ts';
  import type { Quantity } from '../../../shared/telemetry/quantities.ts';
  import {
    describeHold,
    formatClocks,
    formatQuantity,
    formatRange,
    locationName,
  } from '../../../shared/telemetry/text.ts';
  import { api } from '../../core/api.ts';
  import { topic } from '../../core/state.ts';
  import { Task, load } from '../../core/task.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import type { CardLocation } from './locations.ts';
  import RangeForm from './RangeForm.svelte';
  import Value from './Value.svelte';

  const { location }: { location: CardLocation } = $props();
  const device = $derived(location.card.uuid);

  const current = load((signal) => {
    // Read again whenever anyone's change begins or ends.
    topic(frequencyHoldsTopic);
    return api.call(getFrequency, { device }, { signal });
  });
  const change = new Task<FrequencyState>();
  const domains = $derived(
    current.value?.domains.filter(({ tile }) => location.tile === null || tile === location.tile) ?? [],
  );
  const gpu = $derived(domains.find(({ name }) => name === 'GPU'));

  const hold = $derived.by(() => {
    const whole = current.value?.hold;
    if (!whole?.tiles.length || location.tile === null) return whole;
    const tiles = whole.tiles.filter(({ tile }) => tile === location.tile);
    return tiles.length > 0 ? { ...whole, tiles } : undefined;
  });

  async function apply(request: () => Promise<FrequencyState>): Promise<void> {
    current.value = (await change.run(request)) ?? current.value;
  }

  function liveReading({ tile, name }: FrequencyDomain, quantity: Quantity): Reading<number> | undefined {
    const sensors = location.card.sensors.filter((sensor) => sensor.kind === 'frequency' && sensor.tile === tile);
    return sensors.find((sensor) => sensor.name === name)?.readings[quantity];
  }
</script>

{#snippet live(domain: FrequencyDomain, quantity: Quantity)}
  {const reading = $derived(liveReading(domain, quantity))}
  <td class="number">
    {#if reading}<Value {reading} format={(value) => formatQuantity(quantity, value)} />{/if}
  </td>
{/snippet}

<div class="page stack">
  <ErrorNotice error={current.error} />
  {#if current.value}
    {const { unavailable } = $derived(current.value)}
    {#if domains.length > 0}
      <div class="card domains">
        <table aria-label="Frequency domains">
          <thead>
            <tr>
              <th scope="col">Domain</th>
              {#each ['Requested', 'Actual', 'Range', 'Hardware', 'Available clocks'] as title (title)}
                <th scope="col" class="number">{title}</th>
              {/each}
            </tr>
          </thead>
          <tbody>
            {#each domains as domain, row (row)}
              {const clocks = $derived(domain.availableMHz.value?.map(Math.round).join(', '))}
              <tr>
                <th scope="row">
                  {domain.name} <span class="muted small">{locationName(domain.tile).toLowerCase()}</span>
                </th>
                {@render live(domain, 'requestedFrequency')}
                {@render live(domain, 'actualFrequency')}
                <td class="number"><Value reading={domain.range} format={formatRange} /></td>
                <td class="number"><Value reading={domain.hardware} format={formatRange} /></td>
                <td class="number" title={clocks}><Value reading={domain.availableMHz} format={formatClocks} /></td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    {/if}
    {#if hold}
      <div class="notice accent row" role="status">
        <span class="spacer">{describeHold(hold)}</span>
        {#if hold.untilMs !== null && session.mayActAs('admin')}
          <button
            disabled={change.running}
            onclick={() => apply(() => api.call(restoreFrequency, { device, tile: location.tile ?? undefined }))}
          >
            Restore now
          </button>
        {/if}
      </div>
    {/if}
    {#if unavailable?.reason === 'denied'}
      <p class="notice warning">Frequency control is off. Whoever runs this server can allow it when starting it.</p>
    {:else if unavailable}
      <ErrorNotice error={unavailable} tone="warning" />
    {:else if !session.mayActAs('admin')}
      <p class="muted">An admin can set the range.</p>
    {:else if gpu}
      <RangeForm
        domain={gpu}
        title={location.tile === null
          ? 'Set the GPU range of the whole card'
          : `Set the GPU range of tile ${location.tile}`}
        busy={change.running}
        onset={(range) => apply(() => api.call(setFrequency, { device, tile: location.tile ?? undefined, ...range }))}
      />
    {/if}
    <ErrorNotice error={change.error} />
  {:else if !current.error}
    <Loading />
  {/if}
</div>

<style>
  .page {
    gap: 12px;
    max-width: 920px;
    padding: 12px;
  }
  .domains {
    position: relative;
    padding: 4px;
    overflow-x: auto;
  }
</style>
