<script lang="ts">
  import { formatDuration } from '../../../shared/base/units.ts';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import type { TimelineEvent } from './model.svelte.ts';
  import { gapLabel, spanLabel } from './text.ts';

  const { event }: { event: TimelineEvent } = $props();
  const MAX_NAME = 400;
  const duration = $derived(formatDuration(event.endNs - event.startNs));
</script>

{#if 'text' in event}
  <p><strong>{event.text}</strong> · {duration}</p>
{:else if 'reason' in event}
  <p><strong>{gapLabel(event)}</strong> · {duration}</p>
  <p class="muted">{event.message}</p>
{:else}
  <p>
    <strong>{event.kind === 'throttle' ? 'Throttled: ' : ''}{spanLabel(event).slice(0, MAX_NAME)}</strong>
    · {duration}
    <ProvenanceBadge provenance={event.provenance} />
  </p>
  <dl class="facts">
    {#each Object.entries(event.details ?? {}) as [name, value] (name)}
      <dt>{name}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
{/if}
