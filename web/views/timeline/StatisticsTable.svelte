<script lang="ts">
  import { getStatistics } from '../../../shared/api/timeline.ts';
  import { flagsText } from '../../../shared/model/flags.ts';
  import type { Series } from '../../../shared/model/series.ts';
  import type { SeriesStatistics } from '../../../shared/model/timeline.ts';
  import { NO_VALUE, formatCount, formatValue } from '../../../shared/base/units.ts';
  import type { Interval } from '../../ui/canvas/interval.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import { timeRangeOf } from './hit.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { unitIn } from './plot.ts';

  const { model, range }: { model: TimelineModel; range: Interval } = $props();

  type Row = SeriesStatistics & { of: Series };

  const rows = load(async (signal): Promise<Row[]> => {
    const byId = new Map(model.tracks.series.map((series) => [series.id, series]));
    const input = { source: model.source, series: [...byId.keys()], ...timeRangeOf(range) };
    const { statistics } = await api.call(getStatistics, input, { signal });
    return statistics.map((figures) => ({ ...figures, of: byId.get(figures.series)! }));
  });

  const oneDevice = $derived(model.tracks.series.every(({ device }, _, all) => device === all[0].device));

  function locationOf(series: Series): string {
    if (!oneDevice) return model.tracks.nameOf(series);
    return series.tile === null ? series.group : `${series.group}, tile ${series.tile}`;
  }

  function figure(title: string, value: (row: Row) => number | null, description?: string): TableColumn<Row> {
    const format = (row: Row): string =>
      row.of.aggregation === 'or' ? NO_VALUE : formatValue(value(row), row.of.unit);
    return { title, value, format, description, numeric: true };
  }

  const columns: TableColumn<Row>[] = [
    { title: 'Track', value: ({ of }) => of.name },
    { title: 'Source', value: ({ of }) => locationOf(of), cell: location },
    { title: 'Samples', value: ({ count }) => count, format: ({ count }) => formatCount(count), numeric: true },
    figure('Least', ({ min }) => min),
    figure(
      'Mean',
      ({ of, mean, aggregate }) => (of.aggregation === 'mean' ? aggregate : mean),
      'Weighted by time for gauges, and per sample for counts',
    ),
    figure('Greatest', ({ max }) => max),
    {
      title: 'Total',
      value: ({ of, aggregate }) => (of.aggregation === 'sum' ? aggregate : null),
      cell: total,
      numeric: true,
    },
    {
      title: 'Rate',
      value: ({ perSecond }) => perSecond,
      format: ({ of, perSecond }) => formatValue(perSecond, unitIn('rate', of.unit)),
      description: 'Per second of sampled time',
      numeric: true,
    },
  ];
</script>

{#snippet location({ of }: Row)}
  <span class="location">
    <span class="truncate">{locationOf(of)}</span><ProvenanceBadge provenance={of.provenance} />
  </span>
{/snippet}

{#snippet total({ of, aggregate }: Row)}
  {#if of.aggregation === 'or'}
    {flagsText(of, aggregate)}
  {:else if of.aggregation === 'sum'}
    <span title={aggregate !== null && Number.isSafeInteger(aggregate) ? formatCount(aggregate) : undefined}>
      {formatValue(aggregate, of.unit)}
    </span>
  {:else}
    {NO_VALUE}
  {/if}
{/snippet}

<ErrorNotice error={rows.error} />
{#if rows.value}
  {#if rows.value.some(({ exact }) => !exact)}
    <p class="notice small">Only coarse history is left here, so the edges of the range are approximate.</p>
  {/if}
  <DataTable label="Statistics" rows={rows.value} {columns} empty="No series is shown." />
{:else if rows.running}
  <Loading />
{/if}

<style>
  .location {
    display: flex;
    gap: 6px;
    max-width: 420px;
  }
</style>
