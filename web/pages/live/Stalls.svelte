<!-- @component EU stall samples by instruction address, refreshed while it is shown. -->
<script lang="ts">
  import { clearStalls, getStalls } from '../../../shared/api/metrics.ts';
  import type { StallTable } from '../../../shared/counters/stalls.ts';
  import { sum } from '../../../shared/base/numbers.ts';
  import { formatCount, formatPercent, plural } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { Task } from '../../core/task.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';

  const { device, tile }: { device: string; tile?: number } = $props();

  type Row = StallTable['rows'][number];

  const REFRESH_MS = 1000;
  const stalls = new Task<StallTable>();
  const clearing = new Task<object>();
  const table = $derived(stalls.value);
  const samples = $derived(sum(table?.totals ?? []));
  const most = $derived(table?.rows.at(0)?.total ?? 1);

  const refresh = (): void => void stalls.run((signal) => api.call(getStalls, { device, tile }, { signal }));

  $effect(() => {
    refresh();
    const timer = setInterval(() => stalls.running || refresh(), REFRESH_MS);
    return () => {
      clearInterval(timer);
      stalls.cancel();
    };
  });

  async function clear(): Promise<void> {
    await clearing.run(() => api.call(clearStalls, { device }));
    refresh();
  }

  const columns = $derived<TableColumn<Row>[]>([
    { title: 'Address', value: ({ address }) => BigInt(address), cell: address },
    { title: 'Share', value: ({ total }) => total, cell: share },
    numberColumn('Samples', ({ total }) => total),
    ...(table?.reasons ?? []).map((reason, position) => numberColumn<Row>(reason, ({ counts }) => counts[position])),
  ]);
</script>

{#snippet address(row: Row)}<span class="mono">{row.address}</span>{/snippet}
{#snippet share({ total }: Row)}
  <span class="share row">
    <span class="bar" style:width="{(60 * total) / most}px"></span>{formatPercent(total / samples, 2)}
  </span>
{/snippet}

<section aria-label="EU stalls">
  <div class="toolbar">
    <h2>EU stalls by instruction</h2>
    {#if table}
      <ProvenanceBadge provenance={table.provenance} />
      <span class="muted">
        {plural(samples, 'sample')} at {plural(table.addresses, 'address', 'addresses')}{table.addresses >
        table.rows.length
          ? `; the ${formatCount(table.rows.length)} most sampled are listed`
          : ''}
      </span>
      {#if table.dropped}<span class="badge danger">some samples were dropped</span>{/if}
    {/if}
    <span class="spacer"></span>
    <button disabled={session.isViewer} title={session.whyNot('clear the samples')} onclick={clear}>Clear</button>
  </div>
  <ErrorNotice error={clearing.error ?? stalls.error} />
  {#if table}
    <div class="rows">
      <DataTable
        label="Stalls by instruction"
        rows={table.rows}
        {columns}
        empty="No samples yet. They come while a kernel runs."
      />
    </div>
  {:else if !stalls.error}
    <Loading />
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    background: var(--surface);
  }
  .rows {
    overflow: auto;
  }
  .share {
    white-space: nowrap;
  }
  .bar {
    height: 8px;
    border-radius: 2px;
    background: var(--series-0);
  }
</style>
