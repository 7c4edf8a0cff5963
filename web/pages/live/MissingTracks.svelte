<!-- @component Says why counters that the user selected have no track. -->
<script lang="ts">
  import { listed } from '../../../shared/base/words.ts';
  import type { LiveState } from './live-state.svelte.ts';

  const { live }: { live: LiveState } = $props();
</script>

{#each new Set(live.missing.map(({ reason }) => reason)) as reason (reason)}
  {const names = $derived(live.missing.flatMap((other) => (other.reason === reason ? other.name : [])))}
  <p class="notice small" role="status">There is no track for {listed(names)}: {reason}.</p>
{/each}
