<!-- @component The machine code of a traced program's kernels, with the stall samples that fell in each. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import * as z from 'zod';
  import { compileIsa } from '../../../shared/api/mix.ts';
  import { getKernelCode, listTracedKernels } from '../../../shared/api/recordings.ts';
  import type { IsaResult } from '../../../shared/kernels/isa/listing.ts';
  import { describeStalls, stallsOfTraced } from '../../../shared/kernels/isa/measured.ts';
  import { memoryRemarks } from '../../../shared/kernels/isa/remarks.ts';
  import { isaRequestOf, kernelLabels } from '../../../shared/recordings/traced-code.ts';
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import { api } from '../../core/api.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import { Task, load } from '../../core/task.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import JobProgress from '../../ui/JobProgress.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import CodePair from '../kernels/isa/CodePair.svelte';
  import Summary from '../kernels/isa/Summary.svelte';

  const { id }: { id: string } = $props();
  const view = urlState({ code: z.string().default('') });
  const listing = new Task<IsaResult>();

  const kernels = load(async (signal) => (await api.call(listTracedKernels, { id }, { signal })).kernels);
  const labels = $derived(kernelLabels(kernels.value ?? []));
  const position = $derived(Math.max(labels.indexOf(view.code), 0));
  const code = load(async (signal) =>
    labels.length > 0 ? api.call(getKernelCode, { id, kernel: position }, { signal }) : undefined,
  );
  const kernel = $derived(listing.value?.kernels.find(({ name }) => name === code.value?.symbol));
  const stalls = $derived(kernel && code.value && stallsOfTraced(kernel.instructions, code.value));

  $effect(() => {
    const request = code.value && isaRequestOf(code.value);
    if (request) untrack(() => void listing.runJob(() => api.call(compileIsa, request)));
    return () => listing.cancel();
  });
</script>

<div class="toolbar">
  <label class="row">
    Kernel
    <select title={labels[position]} bind:value={() => labels[position], (label) => (view.code = label)}>
      {#each labels as label, at (at)}<option value={label}>{shortKernelName(label)}</option>{/each}
    </select>
  </label>
  {#if listing.running}
    <JobProgress progress={{ message: 'Disassembling' }} />
  {:else if kernel}
    <span class="muted small">For {listing.value!.target}</span>
    {#if stalls}
      <ProvenanceBadge provenance={stalls.provenance} />
      <span class="small truncate">
        Stall samples: {describeStalls({ counts: stalls.totals }, stalls.reasons) || 'none were placed in this kernel'}
      </span>
    {/if}
  {/if}
</div>
<ErrorNotice error={kernels.error ?? code.error ?? listing.error} />

{#if kernel}
  <Summary kernels={[kernel]} />
  {#each memoryRemarks(kernel) as { kind, message } (kind)}<ErrorNotice error={{ message }} tone="warning" />{/each}
  <CodePair source="" {kernel} line={null} onselect={() => {}} stalls={stalls?.samples.length ? stalls : undefined} />
{/if}

<style>
  select {
    max-width: 420px;
  }
</style>
