<script lang="ts">
  import type { Progress } from '../../shared/api/jobs.ts';

  const { progress, oncancel }: { progress?: Progress; oncancel?: () => void } = $props();
  const message = $derived(progress?.message || 'Starting');
</script>

<div class="row">
  {#if progress?.fraction === undefined}
    <progress aria-label={message}></progress>
  {:else}
    <progress aria-label={message} value={progress.fraction}></progress>
  {/if}
  <span class="truncate muted" role="status">{message}</span>
  {#if oncancel}<button type="button" onclick={() => oncancel()}>Cancel</button>{/if}
</div>

<style>
  div {
    min-width: 0;
  }
  progress {
    flex: none;
    width: 120px;
  }
</style>
