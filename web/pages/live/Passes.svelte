<script lang="ts">
  import { passTitle } from '../../views/counter-picker/selection.ts';
  import type { LiveState } from './live-state.svelte.ts';

  const { live }: { live: LiveState } = $props();
</script>

<div class="toolbar" role="group" aria-label="Passes">
  <span class="muted">One pass runs at a time:</span>
  {#each live.passes as pass, position (position)}
    <button
      disabled={!live.mayStream}
      aria-pressed={position === live.runningPass}
      onclick={() => live.stream(position)}
    >
      Pass {position + 1}: {passTitle(pass)}
    </button>
  {/each}
</div>

<style>
  div {
    max-height: 104px;
    overflow: auto;
  }
</style>
