<script lang="ts">
  import type { Point } from '../canvas/gestures.ts';
  import Tooltip from '../canvas/Tooltip.svelte';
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
