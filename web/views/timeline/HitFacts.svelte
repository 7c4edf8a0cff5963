<script lang="ts">
  import { formatNumber, formatValue } from '../../../shared/base/units.ts';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import EventFacts from './EventFacts.svelte';
  import type { Hit } from './hit.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { pointText } from './text.ts';

  const { model, hit }: { model: TimelineModel; hit: Hit } = $props();
  const { row, time, point, span, gap, idle, queueDepth } = $derived(hit);
  const unit = $derived(model.scene.charts.get(row.id)?.unit ?? '');
</script>

<p class="muted">{model.clock.format(point?.time ?? time, model.pixelNs)}</p>
{#if row.kind === 'series' && point}
  <p>
    {row.title} <strong>{pointText(row.series, unit, point)}</strong>
    <ProvenanceBadge provenance={row.series.provenance} />
  </p>
  {#if point.low < point.high && row.series.aggregation !== 'or'}
    <p class="muted">least {formatValue(point.low, unit)}, greatest {formatValue(point.high, unit)}</p>
  {/if}
{/if}
{#if span}<EventFacts event={span} />{/if}
{#if idle}<EventFacts event={idle} />{/if}
{#if queueDepth !== undefined}
  <p><strong>{formatNumber(queueDepth, 3)}</strong> launched and not yet started, on average</p>
{/if}
{#if gap}<EventFacts event={gap} />{/if}
