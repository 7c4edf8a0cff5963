<!-- @component What is selected, and how it is arranged into passes. -->
<script lang="ts">
  import { plural } from '../../../shared/base/units.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import { passTitle, type ResolvedCounters } from './selection.ts';

  const {
    resolved,
    counters,
    onchange,
  }: { resolved: ResolvedCounters; counters: string[]; onchange: (counters: string[]) => void } = $props();
  const { passes } = $derived(resolved.selection.plan);
</script>

<div class="stack">
  {#each passes as pass, position (position)}
    <p class="small">
      <strong>Pass {position + 1}: {passTitle(pass)}</strong>
      <span class="muted">{plural(new Set(pass.groups.flatMap(({ metrics }) => metrics)).size, 'counter')}</span>
    </p>
  {/each}
  <ul>
    {#each counters as counter (counter)}
      <li class="row">
        <span class="spacer truncate" title={counter}>{counter}</span>
        {#if resolved.selection.plan.conflicts.includes(counter)}<span class="badge warning">conflict</span>{/if}
        <IconButton
          icon="close"
          label="Remove {counter}"
          onclick={() => onchange(counters.filter((other) => other !== counter))}
        />
      </li>
    {:else}
      <li class="muted">Nothing is selected. Start from a preset, or search.</li>
    {/each}
  </ul>
  {#if counters.length > 0}<button type="button" onclick={() => onchange([])}>Remove all</button>{/if}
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
