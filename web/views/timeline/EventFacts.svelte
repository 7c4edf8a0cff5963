<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatDuration } from '../../../shared/base/units.ts';
  import type { TrackSpan } from '../../../shared/model/timeline.ts';
  import { idleCauses } from '../../../shared/trace/explanation.ts';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import type { TimelineEvent } from './model.svelte.ts';
  import { gapLabel, spanLabel } from './text.ts';

  interface Props {
    event: TimelineEvent;
    /** Puts the details on one line, to leave room below them. */
    inline?: boolean;
    /** In place of a single kernel's name. */
    name?: Snippet<[TrackSpan]>;
    /** Comes between the title and the details. */
    children?: Snippet;
  }
  const { event, inline = false, name, children }: Props = $props();
  const MAX_NAME = 400;
  const duration = $derived(formatDuration(event.endNs - event.startNs));
</script>

{#if 'text' in event}
  <p><strong>{event.text}</strong> · {duration}</p>
{:else if 'reason' in event}
  <p><strong>{gapLabel(event)}</strong> · {duration}</p>
  <p class="muted">{event.message}</p>
{:else if 'cause' in event}
  <p>
    <strong>Idle in {event.name.slice(0, MAX_NAME)}</strong>
    · {event.isCut ? 'at least' : ''}
    {formatDuration(event.idleNs)} · {idleCauses[event.cause]}
  </p>
  {@render children?.()}
{:else}
  <p>
    <strong>
      {#if name && event.kind === 'kernel' && event.count === 1}
        {@render name(event)}
      {:else}
        {event.kind === 'throttle' ? 'Throttled: ' : ''}{spanLabel(event).slice(0, MAX_NAME)}
      {/if}
    </strong>
    · {duration}
    <ProvenanceBadge provenance={event.provenance} />
  </p>
  {@render children?.()}
  <dl class={inline ? 'inline small' : 'facts'}>
    {#each Object.entries(event.details ?? {}) as [key, value] (key)}
      <dt>{key}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
{/if}

<style>
  .inline > * {
    display: inline;
  }
  .inline dt {
    color: var(--muted);
  }
  .inline dd {
    margin-right: 14px;
  }
</style>
