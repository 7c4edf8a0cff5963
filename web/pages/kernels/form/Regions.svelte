<!-- @component The regions that the user marked, each with a name to edit. -->
<script lang="ts">
  import IconButton from '../../../ui/IconButton.svelte';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';

  const { links }: { links: SourceLinks } = $props();
  const { regions } = $derived(lab.draft.content);
</script>

{#if regions.length > 0}
  <ul class="row small" aria-label="Marked regions">
    {#each regions as region, index (region)}
      {const lines = $derived(`${region.firstLine}–${region.lastLine}`)}
      <li class="row">
        <input
          aria-label="Name of the region at lines {lines}"
          maxlength="100"
          size={Math.max(4, region.name.length)}
          value={region.name}
          onchange={({ currentTarget }) =>
            (currentTarget.value = region.name = currentTarget.value.trim() || region.name)}
        />
        <button class="link" onclick={() => links.reveal(region.firstLine, region.lastLine)}>lines {lines}</button>
        <IconButton icon="close" label="Remove {region.name}" onclick={() => regions.splice(index, 1)} />
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    flex: none;
    flex-wrap: wrap;
    gap: 0 8px;
    margin: 0;
    padding: 2px 12px;
    border-top: 1px solid var(--border);
  }
  li {
    gap: 4px;
  }
  input {
    min-height: 21px;
    padding: 0 4px;
  }
</style>
