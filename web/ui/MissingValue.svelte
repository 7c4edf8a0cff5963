<!-- @component Stands where a value would be, and says why there is none. `full` spells the reason out in place. -->
<script lang="ts">
  import { messageWithFix } from '../../shared/base/errors.ts';
  import type { Missing } from '../../shared/model/reading.ts';
  import { inPageWords } from './page-words.ts';
  import Prose from './Prose.svelte';

  const { missing, full = false }: { missing: Missing; full?: boolean } = $props();
  const explanation = $derived(inPageWords(messageWithFix(missing)));
</script>

{#if full}
  <span class="muted"><Prose text={explanation} /></span>
{:else}
  <span class="brief muted" title={explanation}>
    {missing.reason.replace('-', ' ')}<span class="visually-hidden">: {explanation}</span>
  </span>
{/if}

<style>
  .brief {
    position: relative;
    font-size: 12px;
    font-weight: 400;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
    cursor: help;
  }
</style>
