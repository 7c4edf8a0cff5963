<!-- @component A message in the page's words, whose `backticked` parts are shown as code. -->
<script lang="ts">
  import { inPageWords } from './page-words.ts';

  const { text }: { text: string } = $props();
</script>

{#each inPageWords(text).split(/`([^`\n]+)`/) as part, position (position)}{#if position % 2}<code>
      {part}
    </code>{:else}{part}{/if}{/each}

<style>
  code {
    padding: 1px 4px;
    border-radius: 3px;
    background: color-mix(in srgb, var(--text) 8%, transparent);
    color: var(--text);
  }
</style>
