<!-- @component A sweep's points in rank order, each with a bar for its time. -->
<script lang="ts">
  import type { SweepPoint } from '../../../../shared/kernels/result.ts';
  import { NO_VALUE, formatBytes, formatDuration, formatPercent } from '../../../../shared/base/units.ts';
  import Prose from '../../../ui/Prose.svelte';
  import DataTable from '../../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../../ui/table.ts';
  import { pointName } from './sweep-axes.ts';
  import Verdict from './Verdict.svelte';

  const { points, onuse }: { points: SweepPoint[]; onuse?: (point: SweepPoint) => void } = $props();
  const longestNs = $derived(1.1 * Math.max(...points.map(({ time }) => time?.medianNs ?? 0)));
  const percent = (ns: number): string => `${Math.min(100, (100 * ns) / longestNs)}%`;

  const spills = numberColumn<SweepPoint>('Spills', ({ facts }) => facts?.spillBytes, formatBytes);
  const columns: TableColumn<SweepPoint>[] = $derived([
    { title: 'Launch', value: pointName, cell: name },
    { title: 'Time', value: ({ time }) => time?.medianNs, cell: bar },
    numberColumn('Median', ({ time }) => time?.medianNs, formatDuration),
    numberColumn(
      'Spread',
      ({ time }) => time?.spread,
      (spread) => formatPercent(spread, 2),
    ),
    {
      ...numberColumn<SweepPoint>(
        'Speed-up',
        ({ speedup }) => speedup,
        (speedup) => (speedup ? `${speedup.toFixed(2)}×` : NO_VALUE),
      ),
      description: 'Over the baseline, timed again in turns with this launch',
    },
    numberColumn('Fastest', ({ time }) => time?.minNs, formatDuration),
    numberColumn('Slowest', ({ time }) => time?.maxNs, formatDuration),
    ...(points.some(({ facts }) => facts?.spillBytes) ? [spills] : []),
    { title: 'Output', value: ({ outputs }) => outputs?.verdict, cell: output },
  ]);
</script>

{#snippet name(point: SweepPoint)}
  <span class="name row">
    <button
      class="link"
      disabled={!point.time || !onuse}
      title="Run with these settings"
      onclick={() => onuse?.(point)}
    >
      {pointName(point) || 'as given'}
    </button>
    {#if point.baseline}<span class="badge">baseline</span>{/if}
  </span>
{/snippet}

{#snippet bar({ time, error, baseline, outputs }: SweepPoint)}
  {#if time}
    <div class="plot" aria-hidden="true">
      <div
        class={['bar', { baseline, wrong: outputs?.verdict === 'different' }]}
        style:width={percent(time.medianNs)}
      ></div>
      <div class="whisker" style:left={percent(time.minNs)} style:right="calc(100% - {percent(time.maxNs)})"></div>
    </div>
  {:else}
    <span class="muted small"><Prose text={error?.message ?? ''} /></span>
  {/if}
{/snippet}

{#snippet output({ outputs, error }: SweepPoint)}
  {#if error}
    <span class="badge danger">failed</span>
  {:else if outputs}
    <Verdict check={outputs} />
  {:else}
    <span class="muted">reference</span>
  {/if}
{/snippet}

<DataTable label="Sweep results" rows={points} {columns} />

<style>
  .name button {
    white-space: nowrap;
  }
  .plot {
    position: relative;
    min-width: max(120px, 14vw - 60px);
    height: 14px;
  }
  .bar {
    height: 100%;
    border-radius: 2px;
    background: var(--series-0);
  }
  .baseline {
    background: var(--series-7);
  }
  .wrong {
    opacity: 0.3;
  }
  .whisker {
    position: absolute;
    top: 4px;
    height: 6px;
    border-inline: 1px solid var(--text);
    background: linear-gradient(var(--text), var(--text)) center / 100% 1px no-repeat;
  }
</style>
