<!-- @component A kernel's short name, with a button that shows the full one. -->
<script lang="ts">
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import Icon from '../../ui/Icon.svelte';

  /** With `onclick`, the name is a button. */
  const { name, onclick }: { name: string; onclick?: () => void } = $props();
  const short = $derived(shortKernelName(name));
  let opened = $state<string>();
  const isOpen = $derived(opened === name);
</script>

<span class="name">
  <span class="row">
    {#if onclick}
      <button class="link" {onclick}><span class="truncate">{short}</span></button>
    {:else}
      <span class="truncate">{short}</span>
    {/if}
    {#if short !== name}
      <button
        class="quiet more"
        aria-label="Full name"
        title="Full name"
        aria-expanded={isOpen}
        onclick={() => (opened = isOpen ? undefined : name)}
      >
        <Icon name={isOpen ? 'down' : 'right'} size={12} />
      </button>
    {/if}
  </span>
  {#if isOpen}<code>{name}</code>{/if}
</span>

<style>
  .name {
    display: inline-grid;
    grid-template-columns: minmax(0, auto);
    max-width: 100%;
    vertical-align: top;
  }
  .row {
    gap: 2px;
  }
  .link {
    min-width: 0;
  }
  .more {
    min-height: 18px;
  }
  code {
    font-weight: 400;
    overflow-wrap: anywhere;
    white-space: normal;
    user-select: all;
  }
</style>
