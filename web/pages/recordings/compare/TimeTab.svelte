<script lang="ts">
  import * as z from 'zod';
  import type { Comparison, KernelComparison } from '../../../../shared/compare/comparison.ts';
  import { describeSide, formatChange, formatInterval, intervalTitle } from '../../../../shared/compare/text.ts';
  import { formatDuration } from '../../../../shared/base/units.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../../ui/table.ts';
  import Distributions from './Distributions.svelte';
  import MovedTimes from './MovedTimes.svelte';
  import TraceTables from './TraceTables.svelte';

  const { comparison }: { comparison: Comparison } = $props();
  const view = urlState({ kernel: z.int().min(0).default(0) });

  const { kernels, threadCycles, base, candidate } = $derived(comparison);
  const shown = $derived(kernels.at(view.kernel) ?? kernels.at(0));
  const provenance = $derived([...new Set([...base.provenance, ...candidate.provenance])].join(', '));

  const columns: TableColumn<KernelComparison>[] = [
    { title: 'Kernel', value: ({ name }) => name },
    numberColumn('Base', ({ base }) => base.median, formatDuration),
    numberColumn('New', ({ candidate }) => candidate.median, formatDuration),
    {
      title: 'Change',
      value: ({ change }) => change.estimate,
      format: ({ change }) => formatChange(change.estimate),
      numeric: true,
    },
    {
      title: intervalTitle,
      value: ({ change }) => change.interval?.[0],
      format: ({ change }) => formatInterval(change),
      minor: true,
      numeric: true,
    },
    { title: 'Verdict', value: ({ verdict }) => verdict },
  ];
</script>

<div class="card-page stack">
  {#if shown?.explanation}<MovedTimes explanation={shown.explanation} />{/if}
  {#if comparison.trace}<TraceTables {comparison} />{/if}
  <div class="charts">
    {#if shown}<Distributions title="Launch times ({provenance})" unit="ns" what="launches" pair={shown} />{/if}
    {#if threadCycles}<Distributions
        title="Thread durations ({provenance})"
        unit="cycles"
        what="threads"
        pair={threadCycles}
      />{/if}
  </div>
  <div class="card">
    <DataTable
      label="Kernel times"
      rows={kernels}
      {columns}
      empty="The two have no timed kernel in common."
      onselect={kernels.length > 1 ? (kernel) => (view.kernel = kernels.indexOf(kernel)) : undefined}
      isSelected={(kernel) => kernels.length > 1 && kernel === shown}
    />
  </div>
  <dl class="facts card">
    <dt>Base</dt>
    <dd>{describeSide(base)}</dd>
    <dt>New</dt>
    <dd>{describeSide(candidate)}</dd>
  </dl>
</div>

<style>
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr));
    gap: 8px;
  }
  div.card {
    flex: none;
    overflow-x: auto;
  }
</style>
