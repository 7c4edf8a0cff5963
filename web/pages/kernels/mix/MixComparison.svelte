<!-- @component The instruction mixes of two launches side by side, modelled when asked for. -->
<script lang="ts">
  import { modelMix } from '../../../../shared/api/mix.ts';
  import type { Launch } from '../../../../shared/kernels/launch.ts';
  import type { MixResult } from '../../../../shared/kernels/mix/result.ts';
  import { api } from '../../../core/api.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import { session } from '../../../core/session.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import StatTable from './StatTable.svelte';

  const { base, candidate }: { base: Launch; candidate: Launch } = $props();

  const sides = $derived([base, candidate].map((launch) => ({ launch, task: new Task<MixResult>() })));
  const [before, after] = $derived(sides.map(({ task }) => task.value));
  const running = $derived(sides.find(({ task }) => task.running)?.task);

  function count(): void {
    for (const { launch, task } of sides) void task.runJob(() => api.call(modelMix, { launch }));
  }
</script>

{#each sides as { task }, index (index)}<ErrorNotice error={task.error} />{/each}
{#if running}
  <JobProgress progress={running.progress} oncancel={() => sides.forEach(({ task }) => task.cancel())} />
{:else if before && after}
  <p class="small muted">
    <ProvenanceBadge provenance="modelled" />
    At the compiler’s IR level, for sub-groups of {after.width} lanes.
    {[...new Set([...before.notes, ...after.notes])].join(' ')}
  </p>
  <StatTable base={before.stats} stats={after.stats} />
{:else if session.isViewer}
  <p class="muted">{session.whyNot('count instructions')}</p>
{:else}
  <p><button type="button" onclick={count}>Compare the instruction mixes</button></p>
{/if}
