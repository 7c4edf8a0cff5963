<!-- @component The longest kernels, each with its verdict and its energy. Nothing if the recording has neither. -->
<script lang="ts">
  import { getSummary } from '../../../shared/api/recordings.ts';
  import { formatDuration, formatValue } from '../../../shared/base/units.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { isJudged } from '../../../shared/recordings/kernel-verdicts.ts';
  import type { Summary } from '../../../shared/recordings/summary.ts';
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import { findingTitle } from '../../../shared/verdict/text.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';

  type Kernel = Summary['kernels'][number];

  interface Props {
    id: string;
    range?: TimeRange;
    /** Takes the kernel's place among those that have a verdict. */
    verdictHref: (judged: number) => string;
  }
  const { id, range, verdictHref }: Props = $props();
  const summary = load((signal) => api.call(getSummary, { id, ...range }, { signal }));
  const kernels = $derived(summary.value?.kernels ?? []);
  const judged: Kernel[] = $derived(kernels.filter(isJudged));
  const hasEnergy = $derived(kernels.some(({ joules }) => joules !== undefined));

  const energy = numberColumn<Kernel>(
    'Energy',
    ({ joules }) => joules,
    (joules) => formatValue(joules, 'J', 3),
  );
  const verdict: TableColumn<Kernel> = {
    title: 'Verdict',
    value: ({ bottleneck }) => bottleneck?.message,
    cell: verdictCell,
  };
  const columns: TableColumn<Kernel>[] = $derived([
    { title: 'Kernel', value: ({ name }) => shortKernelName(name) },
    numberColumn('Total', ({ totalNs }) => totalNs, formatDuration),
    ...(hasEnergy ? [energy] : []),
    ...(judged.length > 0 ? [verdict] : []),
  ]);
</script>

{#snippet verdictCell(kernel: Kernel)}
  {#if isJudged(kernel)}
    <span class="verdict">
      {kernel.bottleneck.message}
      <a href={verdictHref(judged.indexOf(kernel))}>{kernel.findings.map(findingTitle).join(', ') || 'Details'}</a>
    </span>
  {/if}
{/snippet}

<ErrorNotice error={summary.error} />
{#if judged.length > 0 || hasEnergy}
  <section class="card">
    <h3>Heaviest kernels</h3>
    <DataTable label="Heaviest kernels" rows={kernels} {columns} pageSize={5} />
  </section>
{/if}

<style>
  .verdict {
    white-space: normal;
  }
</style>
