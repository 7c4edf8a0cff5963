<!-- @component What is picked, and how it is arranged into passes. -->
<script lang="ts">
  import { plural } from '../../../shared/base/units.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import { passTitle, type Picks } from './picks.ts';

  const { picks, events, onchange }: { picks: Picks; events: string[]; onchange: (events: string[]) => void } =
    $props();
  const { passes } = $derived(picks.selection.plan);
</script>

<div class="stack">
  {#each passes as pass, position (position)}
    <p class="small">
      <strong>Pass {position + 1}: {passTitle(pass)}</strong>
      <span class="muted">{plural(new Set(pass.groups.flatMap(({ metrics }) => metrics)).size, 'metric')}</span>
    </p>
  {/each}
  <ul>
    {#each events as event (event)}
      <li class="row">
        <span class="spacer truncate" title={event}>{event}</span>
        {#if picks.selection.plan.conflicts.includes(event)}<span class="badge warning">conflict</span>{/if}
        <IconButton
          icon="close"
          label="Remove {event}"
          onclick={() => onchange(events.filter((other) => other !== event))}
        />
      </li>
    {:else}
      <li class="muted">Nothing is picked. Start from a preset, or search.</li>
    {/each}
  </ul>
  {#if events.length > 0}<button type="button" onclick={() => onchange([])}>Remove all</button>{/if}
</div>

<style>
  div {
    gap: 4px;
    padding: 8px 6px 8px 12px;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  button {
    align-self: start;
  }
</style>
