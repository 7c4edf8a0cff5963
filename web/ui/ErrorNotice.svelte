<!-- @component An error with its fix, or nothing when there is none. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { inPageWords } from './page-words.ts';
  import Prose from './Prose.svelte';

  interface Props {
    error: { message: string; fix?: string } | null | undefined;
    tone?: 'danger' | 'warning';
    onretry?: () => void;
    children?: Snippet;
  }
  const { error, tone = 'danger', onretry, children }: Props = $props();
</script>

{#if error}
  <div class="notice {tone}" role="alert">
    <p><Prose text={error.message} /></p>
    {#if error.fix && inPageWords(error.fix)}<p><strong>Fix:</strong> <Prose text={error.fix} /></p>{/if}
    {#if onretry}<button onclick={onretry}>Try again</button>{/if}
    {@render children?.()}
  </div>
{/if}

<style>
  div {
    display: grid;
    justify-items: start;
    gap: 4px;
    text-align: left;
  }
  p {
    white-space: pre-wrap;
  }
</style>
