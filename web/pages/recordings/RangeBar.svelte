<!-- @component Says whether a tab's figures are for the whole recording or for the selection. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatDuration } from '../../../shared/base/units.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';

  const { range, onclear, children }: { range?: TimeRange; onclear: () => void; children: Snippet } = $props();
</script>

<div class="toolbar">
  {#if range}
    <strong>The selected {formatDuration(range.endNs - range.startNs)}</strong>
    <button onclick={onclear}>Show the whole recording</button>
  {:else}
    <strong>The whole recording</strong>
  {/if}
  {@render children()}
</div>
