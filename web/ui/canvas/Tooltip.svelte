<!-- @component Details beside a point of its positioned parent, kept within the window. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Point } from './gestures.ts';

  const { at, children }: { at: Point; children: Snippet } = $props();

  const OFFSET_PX = 14;
  let anchor = $state<HTMLElement>();
  let width = $state(0);
  let height = $state(0);

  /** After the point where there is room, else before it. */
  const beside = (point: number, size: number, room: number): number =>
    point + OFFSET_PX + size < room ? point + OFFSET_PX : Math.max(0, point - OFFSET_PX - size);

  const position = $derived.by(() => {
    const { left = 0, top = 0 } = anchor?.getBoundingClientRect() ?? {};
    return { x: beside(left + at.x, width, innerWidth), y: beside(top + at.y, height, innerHeight) };
  });
</script>

<span bind:this={anchor}></span>
<div
  role="tooltip"
  class="card small"
  style:left="{position.x}px"
  style:top="{position.y}px"
  bind:offsetWidth={width}
  bind:offsetHeight={height}
>
  {@render children()}
</div>

<style>
  span {
    position: absolute;
    top: 0;
    left: 0;
  }
  div {
    position: fixed;
    z-index: 10;
    width: max-content;
    max-width: 380px;
    padding: 6px 10px;
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
    pointer-events: none;
  }
</style>
