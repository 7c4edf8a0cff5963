<!-- @component The kernels that have counters, and the verdict on the chosen one. -->
<script lang="ts">
  import * as z from 'zod';
  import { getSummary } from '../../../shared/api/recordings.ts';
  import { formatDuration, formatPercent, plural } from '../../../shared/base/units.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { isJudged } from '../../../shared/recordings/kernel-verdicts.ts';
  import { joinPasses } from '../../../shared/recordings/passes.ts';
  import type { KernelSummary, Summary } from '../../../shared/recordings/summary.ts';
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import type { MemoryLevel } from '../../../shared/verdict/evidence.ts';
  import { formatRate } from '../../../shared/verdict/format.ts';
  import { findingTitle, limiterTitles } from '../../../shared/verdict/text.ts';
  import type { Verdict } from '../../../shared/verdict/verdict.ts';
  import { api } from '../../core/api.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { numberColumn, sortField, type TableColumn } from '../../ui/table.ts';
  import VerdictFigures from '../../views/verdict/VerdictFigures.svelte';
  import VerdictView from '../../views/verdict/VerdictView.svelte';
  import PassChoice from './PassChoice.svelte';

  type Kernel = KernelSummary & Verdict;

  const { id, range, onclear }: { id: string; range?: TimeRange; onclear: () => void } = $props();
  const view = urlState({
    judged: z.int().min(0).default(0),
    verdictSort: sortField,
    passes: z.array(z.string()).default([]),
  });
  const passesText = $derived(JSON.stringify(view.passes));
  const summary = load(async (signal): Promise<Summary> => {
    const inputs = [{ id, ...range }, ...(JSON.parse(passesText) as string[]).map((other) => ({ id: other }))];
    const all = await Promise.all(inputs.map((input) => api.call(getSummary, input, { signal })));
    return all.length > 1 ? joinPasses(all) : { ...all[0], warnings: [] };
  });

  const hits = (wanted: MemoryLevel) => (kernel: Kernel) =>
    kernel.figures.traffic?.find(({ level }) => level === wanted)?.hitRatio;
  const columns: TableColumn<Kernel>[] = [
    { title: 'Kernel', value: ({ name }) => shortKernelName(name) },
    numberColumn('Total', ({ totalNs }) => totalNs, formatDuration),
    { title: 'Limit', value: ({ bottleneck }) => limiterTitles[bottleneck.limiter] },
    numberColumn('Of peak', ({ bottleneck }) => bottleneck.utilization, formatPercent),
    numberColumn(
      'FLOP rate',
      ({ bottleneck }) => bottleneck.flopsPerSecond,
      (rate) => formatRate(rate ?? NaN, 'FLOP/s'),
    ),
    numberColumn(
      'Memory',
      ({ bottleneck }) => bottleneck.bytesPerSecond,
      (rate) => formatRate(rate ?? NaN, 'B/s'),
    ),
    numberColumn('L1 hits', hits('l1'), formatPercent),
    numberColumn('L3 hits', hits('l3'), formatPercent),
    { title: 'Top finding', value: ({ findings }) => findings.slice(0, 1).map(findingTitle).join() },
  ];
</script>

<div class="toolbar">
  {#if range}
    <strong>The selected {formatDuration(range.endNs - range.startNs)}</strong>
    <button onclick={onclear}>Show the whole recording</button>
  {/if}
  <PassChoice {id} bind:passes={view.passes} />
</div>
<Loaded task={summary}>
  {#snippet children(found)}
    {const kernels = $derived(found.kernels.filter(isJudged))}
    {const shown = $derived(kernels.at(view.judged) ?? kernels.at(0))}
    {#if shown}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, and may hold no control) -->
      <div class="card-page stack" tabindex="0">
        {#each found.warnings as warning, position (position)}<p class="notice warning small">{warning}</p>{/each}
        {#if kernels.length > 1}
          <div class="card kernels">
            <DataTable
              label="Kernels with counters"
              rows={kernels}
              {columns}
              bind:sort={view.verdictSort}
              onselect={(kernel) => (view.judged = kernels.findIndex((each) => each === kernel))}
              isSelected={(kernel) => kernel === shown}
            />
          </div>
        {/if}
        <div class="card stack">
          <h3 class="truncate" title={shown.name}>
            {shortKernelName(shown.name)}
            <span class="muted small">
              {plural(shown.calls, 'launch', 'launches')} of {formatDuration(shown.meanNs)}
            </span>
          </h3>
          <VerdictView verdict={shown} />
        </div>
        <VerdictFigures figures={shown.figures} />
      </div>
    {:else}
      <EmptyState
        title="No kernel has counters here"
        message="Record the program with the analysis preset to get them."
      />
    {/if}
  {/snippet}
</Loaded>

<style>
  .kernels {
    flex: none;
    max-height: 190px;
    padding-top: 0;
    overflow: auto;
  }
</style>
