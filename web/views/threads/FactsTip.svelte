<script lang="ts">
  import type { Point } from '../../ui/canvas/gestures.ts';
  import Tooltip from '../../ui/canvas/Tooltip.svelte';
  import type { Facts } from './describe.ts';

  const { at, facts }: { at: Point; facts: Facts } = $props();
</script>

<Tooltip {at}>
  <dl class="facts">
    {#each facts as [label, value], index (index)}
      <dt>{label}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
</Tooltip>
