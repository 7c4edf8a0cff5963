<!-- @component A sweep's points in rank order, each with a bar for its time. -->
<script lang="ts">
  import type { SweepPoint } from '../../../shared/kernels/result.ts';
  import { NO_VALUE, formatBytes, formatDuration, formatPercent } from '../../../shared/units.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import { pointName } from './sweep-axes.ts';
  import Verdict from './Verdict.svelte';

  const { points, onuse }: { points: SweepPoint[]; onuse: (point: SweepPoint) => void } = $props();
  const longestNs = $derived(1.1 * Math.max(...points.map(({ time }) => time?.medianNs ?? 0)));
  const percent = (ns: number): string => `${Math.min(100, (100 * ns) / longestNs)}%`;

  const spills: TableColumn<SweepPoint> = {
    title: 'Spills',
    numeric: true,
    value: ({ facts }) => facts?.spillBytes,
    format: ({ facts }) => formatBytes(facts?.spillBytes),
  };
  const columns: TableColumn<SweepPoint>[] = $derived([
    { title: 'Launch', value: pointName, cell: name },
    { title: 'Time, with fastest to slowest', value: ({ time }) => time?.medianNs, cell: bar },
    {
      title: 'Median',
      numeric: true,
      value: ({ time }) => time?.medianNs,
      format: ({ time }) => formatDuration(time?.medianNs),
    },
    {
      title: 'Spread',
      numeric: true,
      value: ({ time }) => time?.spread,
      format: ({ time }) => formatPercent(time?.spread, 2),
    },
    {
      title: 'Speed-up',
      numeric: true,
      value: ({ speedup }) => speedup,
      format: ({ speedup }) => (speedup ? `${speedup.toFixed(2)}×` : NO_VALUE),
    },
    ...(points.some(({ facts }) => facts?.spillBytes) ? [spills] : []),
    { title: 'Output', value: ({ outputs }) => outputs?.verdict, cell: output },
  ]);
</script>

{#snippet name(point: SweepPoint)}
  <span class="name row">
    <button class="link" disabled={!point.time} title="Run with these settings" onclick={() => onuse(point)}>
      {pointName(point) || 'as given'}
    </button>
    {#if point.baseline}<span class="badge">baseline</span>{/if}
  </span>
{/snippet}

{#snippet bar({ time, error, baseline, outputs }: SweepPoint)}
  {#if time}
    <div class="plot" role="img" aria-label="{formatDuration(time.minNs)} to {formatDuration(time.maxNs)}">
      <div
        class={['bar', { baseline, wrong: outputs?.verdict === 'different' }]}
        style:width={percent(time.medianNs)}
      ></div>
      <div class="whisker" style:left={percent(time.minNs)} style:right="calc(100% - {percent(time.maxNs)})"></div>
    </div>
  {:else}
    <span class="muted small">{error?.message}</span>
  {/if}
{/snippet}

{#snippet output({ outputs, error }: SweepPoint)}
  {#if error}<span class="badge danger">failed</span>{:else if outputs}<Verdict check={outputs} />{:else}<span
      class="muted"
    >
      reference
    </span>{/if}
{/snippet}

<DataTable label="Sweep results" rows={points} {columns} />

<style>
  .name button {
    white-space: nowrap;
  }
  .plot {
    position: relative;
    min-width: 200px;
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
