<!-- @component Holds a table whose rows wrap like lines of text on a narrow screen, without the headings. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div :global(td .text) {
    white-space: normal;
  }
  @media (width < 860px) {
    div :global {
      thead {
        display: none;
      }
      tbody tr {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 4px 10px;
        padding: 8px var(--stacked-inset, 0);
        border-top: 1px solid var(--border);
      }
      td {
        min-width: 0;
        padding: 0;
        border: 0;
        overflow-wrap: anywhere;
      }
    }
  }
</style>
