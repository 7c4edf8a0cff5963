<script lang="ts">
  import { getKernelCounters } from '../../../shared/api/recordings.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { sumOf } from '../../../shared/base/numbers.ts';
  import type { KernelCounters } from '../../../shared/recordings/summary.ts';
  import { formatDuration, formatPercent, formatValue } from '../../../shared/base/units.ts';
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import { api } from '../../core/api.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Scroller from '../../ui/Scroller.svelte';
  import { numberColumn, sortField, type TableColumn } from '../../ui/table.ts';
  import KernelName from '../../views/explanation/KernelName.svelte';
  import RangeBar from './RangeBar.svelte';

  type Kernel = KernelCounters['kernels'][number];

  const { id, range, onclear }: { id: string; range?: TimeRange; onclear: () => void } = $props();
  const view = urlState({ kernelSort: sortField });
  const totals = load((signal) => api.call(getKernelCounters, { id, ...range }, { signal }));

  function columnsOf({ columns, kernels }: KernelCounters): TableColumn<Kernel>[] {
    const allNs = sumOf(kernels, ({ totalNs }) => totalNs);
    return [
      { title: 'Kernel', value: ({ name }) => shortKernelName(name), cell: nameCell },
      numberColumn('Calls', ({ calls }) => calls),
      numberColumn('Total', ({ totalNs }) => totalNs, formatDuration),
      numberColumn('Share', ({ totalNs }) => totalNs / allNs, formatPercent),
      numberColumn('Mean', ({ meanNs }) => meanNs, formatDuration),
      numberColumn('Min', ({ minNs }) => minNs, formatDuration),
      numberColumn('Max', ({ maxNs }) => maxNs, formatDuration),
      ...columns.map(({ name, unit }, at) =>
        numberColumn<Kernel>(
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
    <KernelName {name} />
    {#if caveats.length > 0}<span class="badge warning" title={caveats.join(' ')}>estimated</span>{/if}
  </div>
{/snippet}

<RangeBar {range} {onclear}>
  <span class="muted small">Samples are shared out among kernels by time. Counts are summed, and gauges averaged.</span>
</RangeBar>
<Loaded task={totals}>
  {#snippet children(found)}
    <Scroller>
      <DataTable
        label="Kernels"
        rows={found.kernels}
        columns={columnsOf(found)}
        bind:sort={view.kernelSort}
        empty={range
          ? 'No kernel ran in this range.'
          : 'It holds no kernels. Recordings of traced programs do, and so do imported traces.'}
      />
    </Scroller>
  {/snippet}
</Loaded>
