<!-- @component Fills an area that has nothing to show. Its children offer the next step. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Prose from './Prose.svelte';

  const { title, message, children }: { title: string; message?: string; children?: Snippet } = $props();
</script>

<div class="stack">
  <h2>{title}</h2>
  {#if message}<p class="muted"><Prose text={message} /></p>{/if}
  {@render children?.()}
</div>

<style>
  div {
    align-items: center;
    gap: 10px;
    max-width: 560px;
    margin: auto;
    padding: 32px 20px;
    text-align: center;
  }
  h2 {
    font-size: 15px;
  }
</style>
