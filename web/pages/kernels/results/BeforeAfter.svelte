<!-- @component What the fix that was just applied did to the time. -->
<script lang="ts">
  import { formatDuration } from '../../../../shared/base/units.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import { formatSpeedup } from '../../../../shared/verdict/format.ts';
  import type { AppliedFix } from '../lab.svelte.ts';

  const { applied, run }: { applied: AppliedFix; run: RunResult } = $props();
  const modelledNs = $derived(run.figures?.modelledNs);

  function change(before: number, after: number): string {
    const ratio =
      after <= before ? `${formatSpeedup(before / after)} as fast` : `${formatSpeedup(after / before)} as long`;
    return `${formatDuration(before)} → ${formatDuration(after)}, ${ratio}`;
  }
</script>

<section class="notice accent small" aria-label="Before and after">
  <strong>Applied: {applied.title}.</strong>
  {#if applied.modelledNs && modelledNs}
    On a modelled GPU: {change(applied.modelledNs, modelledNs)}. On the CPU:
  {/if}
  {change(applied.medianNs, run.time.medianNs)}.
</section>

<style>
  section {
    padding-block: 4px;
  }
</style>
