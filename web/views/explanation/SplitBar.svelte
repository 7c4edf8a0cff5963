<!-- @component A GPU's time as one bar. Its figures stand beside it, so a screen reader skips it. -->
<script lang="ts">
  import type { TimeSplit } from '../../../shared/trace/explanation.ts';
  import { partsOf } from './parts.ts';

  const { split, fullNs = split.spanNs }: { split: TimeSplit; fullNs?: number } = $props();
</script>

<div class="bar" aria-hidden="true">
  {#each partsOf([split]) as { key, title, color } (key)}
    <div {title} style:width="{(100 * split[key]) / fullNs}%" style:background={color}></div>
  {/each}
</div>

<style>
  .bar {
    display: flex;
    min-width: 120px;
    height: 14px;
    overflow: hidden;
    border-radius: 3px;
  }
</style>
