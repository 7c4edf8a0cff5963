<script lang="ts">
  import { getKernelCounters } from '../../shared/api/recordings.ts';
  import type { TimeRange } from '../../shared/model/timeline.ts';
  import type { KernelCounters } from '../../shared/recordings/summary.ts';
  import { formatCount, formatDuration, formatPercent, formatValue } from '../../shared/units.ts';
  import { api } from '../connection/api.ts';
  import { load } from '../connection/task.svelte.ts';
  import DataTable from '../ui/DataTable.svelte';
  import type { TableColumn } from '../ui/table.ts';
  import Loaded from './Loaded.svelte';
  import Scroller from './Scroller.svelte';

  type Kernel = KernelCounters['kernels'][number];

  const { id, range, onclear }: { id: string; range?: TimeRange; onclear: () => void } = $props();
  const totals = load((signal) => api.call(getKernelCounters, { id, ...range }, { signal }));

  function figure(
    title: string,
    value: (kernel: Kernel) => number | null,
    format: (value: number | null) => string,
  ): TableColumn<Kernel> {
    return { title, value, format: (kernel) => format(value(kernel)), numeric: true };
  }

  function columnsOf({ columns, kernels }: KernelCounters): TableColumn<Kernel>[] {
    const allNs = kernels.reduce((sum, { totalNs }) => sum + totalNs, 0);
    return [
      { title: 'Kernel', value: ({ name }) => name, cell: nameCell },
      figure('Calls', ({ calls }) => calls, formatCount),
      figure('Total', ({ totalNs }) => totalNs, formatDuration),
      figure('Share', ({ totalNs }) => totalNs / allNs, formatPercent),
      figure('Mean', ({ meanNs }) => meanNs, formatDuration),
      figure('Min', ({ minNs }) => minNs, formatDuration),
      figure('Max', ({ maxNs }) => maxNs, formatDuration),
      ...columns.map(({ name, unit }, at) =>
        figure(
          name,
          ({ values }) => values[at],
          (value) => formatValue(value, unit),
        ),
      ),
    ];
  }
</script>

{#snippet nameCell({ name, caveats }: Kernel)}
  <div class="row">
    <span class="truncate" title={name}>{name}</span>
    {#if caveats.length > 0}<span class="badge warning" title={caveats.join(' ')}>estimated</span>{/if}
  </div>
{/snippet}

<div class="toolbar">
  {#if range}
    <strong>The selected {formatDuration(range.endNs - range.startNs)}</strong>
    <button onclick={onclear}>Show the whole recording</button>
  {:else}
    <strong>The whole recording</strong>
  {/if}
  <span class="muted small">Samples are shared out among kernels by time. Counts are summed, and levels averaged.</span>
</div>
<Loaded task={totals}>
  {#snippet children(found)}
    <Scroller>
      <DataTable label="Kernels" rows={found.kernels} columns={columnsOf(found)} empty="No kernel ran here." />
    </Scroller>
  {/snippet}
</Loaded>
