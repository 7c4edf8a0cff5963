<!-- @component A tab list, and the panel of the selected tab, which `children` fills. -->
<script lang="ts" generics="Id extends string">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    tabs: readonly { id: Id; title: string; badge?: string | number }[];
    selected: Id;
    children: Snippet;
    /** Shown at the far end of the tab list. */
    actions?: Snippet;
  }
  let { label, tabs, selected = $bindable(), children, actions }: Props = $props();
  const prefix = $props.id();
  const position = $derived(
    Math.max(
      0,
      tabs.findIndex(({ id }) => id === selected),
    ),
  );

  function onkeydown(event: KeyboardEvent): void {
    const target = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const next = (target + tabs.length) % tabs.length;
    selected = tabs[next].id;
    document.getElementById(`${prefix}-${next}`)?.focus();
  }
</script>

<div class="bar row">
  <div role="tablist" aria-label={label}>
    {#each tabs as { id, title, badge }, index (id)}
      <button
        type="button"
        role="tab"
        id="{prefix}-{index}"
        aria-selected={index === position}
        aria-controls="{prefix}-panel"
        tabindex={index === position ? 0 : -1}
        onclick={() => (selected = id)}
        {onkeydown}
      >
        {title}{#if badge !== undefined}<span class="badge">{badge}</span>{/if}
      </button>
    {/each}
  </div>
  {@render actions?.()}
</div>
<div role="tabpanel" id="{prefix}-panel" aria-labelledby="{prefix}-{position}" tabindex="0">{@render children()}</div>

<style>
  .bar {
    flex: none;
    padding: 0 8px 0 4px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  [role='tablist'] {
    display: flex;
    flex: 1;
    overflow-x: auto;
  }
  button {
    height: 32px;
    border: 0;
    border-radius: 0;
    background: none;
    color: var(--muted);
    font-weight: 500;
  }
  button:hover,
  [aria-selected='true'] {
    color: var(--text);
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
  }
  [role='tabpanel'] {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: auto;
  }
</style>
