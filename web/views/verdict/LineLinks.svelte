<!-- @component A button for each line of the source that a finding is about. -->
<script lang="ts">
  const { lines = [], online }: { lines?: number[]; online: (line: number) => void } = $props();
  const MOST = 4;
</script>

{#each [...new Set(lines)].slice(0, MOST) as line (line)}
  <button onclick={() => online(line)}>Line {line}</button>
{/each}
