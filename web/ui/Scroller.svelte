<!-- @component Fills a flex parent, and scrolls a wide table under its first column. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    flex: 1;
    min-height: 0;
    overflow: auto;
    background: var(--surface);
  }
  div :global(:is(td, th):first-child) {
    position: sticky;
    left: 0;
    max-width: 32vw;
    background: var(--surface);
  }
  div :global(th:first-child) {
    z-index: 2;
  }
</style>
