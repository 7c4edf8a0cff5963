<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from '../../../ui/IconButton.svelte';
  import { toasts } from '../../../ui/toasts.svelte.ts';
  import { lab } from '../lab.svelte.ts';

  /** `children` are shown at the far end. */
  const { children }: { children: Snippet } = $props();
  const { draft } = lab;
  const names = $derived(Object.keys({ [draft.content.source]: '', ...draft.content.files }));

  function remove(name: string): void {
    const [{ files }, { data }] = [draft.snapshot(), draft];
    const restore = (): void => {
      if (name in files) draft.content.files[name] = files[name];
      else draft.data = { ...draft.data, [name]: data[name] };
    };
    draft.removeFile(name);
    toasts.show(`Removed ${name}.`, { action: { label: 'Undo', run: restore } });
  }
</script>

<div class="bar row">
  <ul aria-label="Files">
    {#each names as name (name)}
      <li class={{ current: name === draft.file }}>
        <button class="quiet" aria-current={name === draft.file} onclick={() => (draft.file = name)}>{name}</button>
        {#if name !== draft.content.source}<IconButton
            icon="close"
            label="Remove {name}"
            onclick={() => remove(name)}
          />{/if}
      </li>
    {/each}
    {#each Object.keys(draft.data) as name (name)}
      <li>
        <span class="badge" title="Give it to a buffer as @{name}">@{name}</span>
        <IconButton icon="close" label="Remove {name}" onclick={() => remove(name)} />
      </li>
    {/each}
  </ul>
  {@render children()}
</div>

<style>
  .bar {
    flex: none;
    padding: 0 8px;
    border-bottom: 1px solid var(--border);
  }
  ul {
    display: flex;
    flex: 1;
    gap: 4px;
    margin: 0;
    padding: 0;
    overflow-x: auto;
  }
  li {
    display: flex;
    align-items: center;
    height: 32px;
  }
  .current {
    box-shadow: inset 0 -2px var(--accent);
  }
  .current > button {
    color: var(--text);
    font-weight: 500;
  }
</style>
