<script lang="ts">
  import { passTitle } from '../metrics/picks.ts';
  import type { LiveSession } from './session.svelte.ts';

  const { session }: { session: LiveSession } = $props();
</script>

<div class="toolbar" role="group" aria-label="Passes">
  <span class="muted">One pass runs at a time:</span>
  {#each session.passes as pass, position (position)}
    <button
      disabled={!session.mayStream}
      aria-pressed={position === session.runningPass}
      onclick={() => session.stream(position)}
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
