<!-- @component Facts beside the pointer, on whichever side has room. -->
<script lang="ts">
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';
  import type { Facts } from './describe.ts';

  /** `at` is in the window's coordinates. */
  const { at, facts }: { at: { x: number; y: number }; facts: Facts } = $props();
  const side = (position: number, size = 0): string => (position > size * 0.6 ? 'calc(-100% - 12px)' : '12px');
</script>

<dl
  class="facts card small"
  role="tooltip"
  style:left="{at.x}px"
  style:top="{at.y}px"
  style:translate="{side(at.x, innerWidth.current)}
  {side(at.y, innerHeight.current)}"
>
  {#each facts as [label, value], index (index)}
    <dt>{label}</dt>
    <dd>{value}</dd>
  {/each}
</dl>

<style>
  dl {
    position: fixed;
    z-index: 20;
    gap: 1px 10px;
    width: max-content;
    max-width: 380px;
    padding: 6px 10px;
    box-shadow: var(--shadow);
    pointer-events: none;
  }
</style>
