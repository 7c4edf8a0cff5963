<script lang="ts">
  import { keyLabel } from '../core/keys.ts';

  const { keys = [] }: { keys?: string[] } = $props();
  const isMac = navigator.userAgent.includes('Mac');
</script>

{#each keys as key (key)}<kbd>{keyLabel(key, isMac)}</kbd>{/each}
