<!-- @component What can be compared only between two kernel runs, from their launches. -->
<script lang="ts">
  import { getRecordedRun } from '../../../../shared/api/recordings.ts';
  import type { Pair } from '../../../../shared/compare/comparison.ts';
  import { api } from '../../../core/api.ts';
  import { load } from '../../../core/task.svelte.ts';
  import MixComparison from '../../kernels/mix/MixComparison.svelte';
  import Loaded from '../../../ui/Loaded.svelte';
  import SourceDiff from './SourceDiff.svelte';

  const { ids, part }: { ids: Pair<string>; part: 'mix' | 'source' } = $props();
  const launches = load(async (signal) => {
    const runs = await Promise.all([ids.base, ids.candidate].map((id) => api.call(getRecordedRun, { id }, { signal })));
    return { base: runs[0].launch, candidate: runs[1].launch };
  });
</script>

<div class="stack">
  <Loaded task={launches}>
    {#snippet children(pair)}
      {#if part === 'source'}<SourceDiff {...pair} />{:else}{#key pair}<MixComparison {...pair} />{/key}{/if}
    {/snippet}
  </Loaded>
</div>

<style>
  div {
    flex: 1;
    padding: 12px;
    overflow: auto;
  }
</style>
