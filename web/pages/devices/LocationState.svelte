<!-- @component Badges for what is wrong with a card or a tile. -->
<script lang="ts">
  import type { Outlier } from '../../../shared/telemetry/outliers.ts';
  import { headline } from '../../../shared/telemetry/summary.ts';
  import { throttleCauses } from '../../../shared/telemetry/throttle.ts';
  import type { CardLocation } from './locations.ts';

  const { location, outliers = [] }: { location: CardLocation; outliers?: Outlier[] } = $props();
  const { state, message } = $derived(location.card.status);
  const causes = $derived(throttleCauses(headline(location.card, location.tile, 'throttleReasons').reading.value ?? 0));
</script>

{#if state !== 'ok'}<span class={['badge', { danger: state === 'lost' }]} title={message}>{state}</span>{/if}
{#if causes.length > 0}<span class="badge danger">Throttling: {causes.join(', ')}</span>{/if}
{#each outliers as outlier (outlier.quantity)}<span class="badge warning">{outlier.message}</span>{/each}
