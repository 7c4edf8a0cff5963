<script lang="ts">
  import { messageWithFix } from '../../../shared/base/errors.ts';
  import type { Outlier } from '../../../shared/telemetry/outliers.ts';
  import { headline, type Headline } from '../../../shared/telemetry/summary.ts';
  import { formatQuantity, locationName, sourceDescriptions } from '../../../shared/telemetry/text.ts';
  import { quantities } from '../../../shared/telemetry/quantities.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { href } from '../../core/router.svelte.ts';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import Sparkline from '../../ui/Sparkline.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import { deviceTitle, locationLabel } from '../../core/device-names.ts';
  import LocationState from './LocationState.svelte';
  import { pathOf, locationTitle, type CardLocation } from './locations.ts';
  import { SPARK_POINTS } from './spark.ts';
  import Value from './Value.svelte';

  interface Props {
    location: CardLocation;
    outliers: Outlier[];
    trendOf: (series: string, keep: 'min' | 'max') => number[];
    /** What one point of a trend covers. */
    stepNs: number;
  }
  const { location, outliers, trendOf, stepNs }: Props = $props();
  const { card, tile } = $derived(location);
  const memorySize = $derived(headline(card, tile, 'memorySize').reading.value);

  const ageNs = (point: number): number => (SPARK_POINTS - point) * stepNs;
  const age: TableColumn<number> = {
    title: 'From',
    value: ageNs,
    format: (point) => `${formatDuration(ageNs(point))} ago`,
  };

  interface Spark {
    color: number;
    keep: 'min' | 'max';
    min: number;
    max?: number;
  }

  /** Where a figure is to be found, if this location has no sensor for it and the other level has. */
  function elsewhere(quantity: Headline): string | undefined {
    if (card.tiles.length === 0 || headline(card, tile, quantity).series) return undefined;
    if (!headline(card, tile === null ? 0 : null, quantity).series) return undefined;
    return tile === null ? 'per tile' : 'per card';
  }
</script>

{#snippet cell(label: string, quantity: Headline, spark?: Spark)}
  {const { reading, series, source, limitation } = $derived(headline(card, tile, quantity))}
  {const other = $derived(elsewhere(quantity))}
  <td
    data-label={label}
    class={['number', { elsewhere: other, outlier: outliers.some((outlier) => outlier.quantity === quantity) }]}
  >
    {#if spark && series && reading.missing?.reason !== 'unsupported'}
      {const { color, keep, min, max } = $derived(spark)}
      <Sparkline
        label="{keep === 'min' ? 'Lowest' : 'Highest'} {quantities[quantity].label} of {locationLabel({
          device: card.uuid,
          tile,
        })}"
        values={trendOf(series, keep)}
        format={(value) => formatQuantity(quantity, value)}
        position={age}
        {min}
        {max}
        color="var(--series-{color})"
      />
    {/if}
    <span class="figure" title={source && sourceDescriptions[source]}>
      {#if other}
        <span class="muted small">{other}</span>
      {:else}
        <Value {reading} format={(value) => formatQuantity(quantity, value)} />
        {#if limitation && !reading.missing}<span class="muted small scope" title={messageWithFix(limitation)}>
            one user's
          </span>{/if}
        {#if quantity === 'memoryUsed' && !reading.missing && memorySize}
          <span class="muted">of {formatQuantity('memorySize', memorySize)}</span>
        {/if}
      {/if}
    </span>
  </td>
{/snippet}

<tr class={{ parent: tile === null && card.tiles.length > 0 }}>
  <th scope="row" class={{ tile: tile !== null }}>
    <div class="row">
      <a href={href(pathOf(location))} aria-label={locationTitle(location)}>
        {tile === null ? deviceTitle(card) : locationName(tile)}
      </a>
      {#if tile === null}<ProvenanceBadge provenance={card.provenance} />{/if}
      <LocationState {location} {outliers} />
    </div>
  </th>
  {@render cell('Requested clock', 'requestedFrequency')}
  {@render cell('Actual clock', 'actualFrequency', { color: 0, keep: 'min', min: 0 })}
  {@render cell('Utilization', 'utilization', { color: 2, keep: 'max', min: 0, max: 100 })}
  {@render cell('Power', 'power', { color: 6, keep: 'max', min: 0 })}
  {@render cell('Temperature', 'temperature', { color: 5, keep: 'max', min: 30, max: 90 })}
  {@render cell('Memory', 'memoryUsed')}
</tr>

<style>
  tr {
    height: 46px;
  }
  .parent {
    background: var(--background);
  }
  .tile {
    padding-left: 26px;
  }
  .row {
    flex-wrap: wrap;
    gap: 2px 6px;
    min-width: 200px;
  }
  td,
  th {
    padding-inline: 8px;
  }
  /* Keeps a sparkline nearer to its own figure than to the one before. */
  td {
    padding-left: clamp(8px, 4vw - 43px, 40px);
  }
  /* Wide enough that changing digits move nothing. */
  .figure {
    display: inline-block;
    min-width: 8.5ch;
  }
  td:last-child .figure {
    min-width: 18ch;
  }
  .scope {
    display: block;
  }
  .outlier {
    background: var(--warning-soft);
    font-weight: 600;
  }
  /* A block of labelled figures in place of a row. */
  @media (width < 860px) {
    tr {
      display: grid;
      grid-template-columns: 1fr 1fr;
      height: auto;
      padding-bottom: 6px;
      border-bottom: 1px solid var(--border);
    }
    th,
    .tile {
      grid-column: 1 / -1;
      padding-left: 8px;
      border: 0;
    }
    td {
      padding: 2px 8px;
      border: 0;
      text-align: left;
    }
    td::before {
      content: attr(data-label);
      display: block;
      color: var(--muted);
      font-size: 12px;
    }
    .elsewhere {
      display: none;
    }
  }
</style>
