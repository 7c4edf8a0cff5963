<script lang="ts">
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';

  const { info }: { info: RecordingInfo } = $props();
</script>

{#each info.provenance as provenance (provenance)}<ProvenanceBadge {provenance} />{/each}
{#if info.sample}<span class="badge accent" title="It comes with zescope, and cannot be changed.">sample</span>{/if}
{#if info.state === 'recording'}<span class="badge danger">recording</span>{/if}
{#if info.state === 'interrupted'}
  <span class="badge warning" title="It was not closed in order. All but its last second is here.">interrupted</span>
{/if}
