<!-- @component Lines of code, of which only those in view are drawn. A click or an arrow key picks one. -->
<script lang="ts" generics="Row">
  import { untrack, type Snippet } from 'svelte';
  import { clamp } from '../../../../shared/base/numbers.ts';

  interface Props {
    label: string;
    rows: readonly Row[];
    /** The colour that ties a row to those of another listing. */
    tint: (row: Row) => string | undefined;
    isSelected: (row: Row) => boolean;
    onselect: (row: Row) => void;
    content: Snippet<[Row]>;
  }
  const { label, rows, tint, isSelected, onselect, content }: Props = $props();

  const ROW_HEIGHT = 18;
  const SPARE_ROWS = 20;
  const id = $props.id();
  let box = $state<HTMLElement>();
  let scrollTop = $state(0);
  let height = $state(0);
  let picked = $state(-1);

  const current = $derived(picked in rows && isSelected(rows[picked]) ? picked : rows.findIndex(isSelected));
  const first = $derived(Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS));
  const shown = $derived(rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS));

  function reveal(index: number): void {
    const top = index * ROW_HEIGHT;
    if (box && (top < box.scrollTop || top + ROW_HEIGHT > box.scrollTop + height)) box.scrollTop = top - height / 4;
  }

  function pick(index: number): void {
    picked = index;
    onselect(rows[index]);
  }

  function onkeydown(event: KeyboardEvent): void {
    const from = current < 0 ? picked : current;
    const page = Math.floor(height / ROW_HEIGHT);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    if (!(event.key in steps) || rows.length === 0) return;
    event.preventDefault();
    pick(clamp(from + steps[event.key as keyof typeof steps], 0, rows.length - 1));
    reveal(picked);
  }

  function onclick({ target }: MouseEvent): void {
    const index = (target as HTMLElement).closest<HTMLElement>('[data-index]')?.dataset.index;
    if (index !== undefined) pick(Number(index));
  }

  $effect(() => {
    if (current >= 0 && height > 0) untrack(() => reveal(current));
  });
</script>

<div
  bind:this={box}
  bind:clientHeight={height}
  class="listing"
  role="listbox"
  aria-label={label}
  aria-multiselectable="true"
  aria-activedescendant={current >= first && current < first + shown.length ? `${id}-${current}` : undefined}
  tabindex="0"
  onscroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
  {onkeydown}
  {onclick}
>
  <div class="rows" style:height="{rows.length * ROW_HEIGHT}px" style:padding-top="{first * ROW_HEIGHT}px">
    {#each shown as row, at (first + at)}
      <div
        id="{id}-{first + at}"
        role="option"
        aria-selected={isSelected(row)}
        aria-posinset={first + at + 1}
        aria-setsize={rows.length}
        data-index={first + at}
        style:height="{ROW_HEIGHT}px"
        style:--tint={tint(row)}
      >
        {@render content(row)}
      </div>
    {/each}
  </div>
</div>

<style>
  .listing {
    flex: 1;
    min-width: 0;
    min-height: 0;
    overflow: auto;
    overflow-anchor: none;
    background: var(--surface);
    font: 12px/18px var(--mono);
  }
  .rows {
    box-sizing: border-box;
    width: max-content;
    min-width: 100%;
  }
  [role='option'] {
    display: flex;
    gap: 1ch;
    padding: 0 8px;
    background: color-mix(in srgb, var(--tint, transparent) 7%, transparent);
    box-shadow: inset 3px 0 var(--tint, transparent);
    white-space: pre;
    tab-size: 4;
    cursor: pointer;
  }
  [role='option']:hover {
    background: var(--hover);
  }
  [role='option'][aria-selected='true'] {
    background: color-mix(in srgb, var(--accent) 16%, var(--surface));
    box-shadow: inset 3px 0 var(--accent);
    font-weight: 600;
  }
</style>
