<script lang="ts">
  import { getStatistics } from '../../../shared/api/timeline.ts';
  import { flagsText } from '../../../shared/model/flags.ts';
  import type { Series } from '../../../shared/model/series.ts';
  import type { SeriesStatistics } from '../../../shared/model/timeline.ts';
  import { NO_VALUE, formatCount, formatDuration, formatValue } from '../../../shared/base/units.ts';
  import { locationName } from '../../../shared/telemetry/text.ts';
  import type { Interval } from '../../ui/canvas/interval.ts';
  import { api } from '../../core/api.ts';
  import { locationLabel } from '../../core/device-names.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import { timeRangeOf } from './hit.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { unitIn } from './plot.ts';
  import { briefUnit } from './text.ts';

  const { model, range }: { model: TimelineModel; range: Interval } = $props();

  type Row = SeriesStatistics & { of: Series };

  const answer = load(async (signal) => {
    const byId = new Map(model.tracks.series.map((series) => [series.id, series]));
    const input = { source: model.source, series: [...byId.keys()], ...timeRangeOf(range) };
    const { statistics, range: covered } = await api.call(getStatistics, input, { signal });
    return { covered, rows: statistics.map((figures): Row => ({ ...figures, of: byId.get(figures.series)! })) };
  });

  const oneDevice = $derived(model.tracks.series.every(({ device }, _, all) => device === all[0].device));

  const isTiled = $derived(model.tracks.series.some(({ tile }) => tile !== null));

  /** Only what tells a row from the others. */
  function sourceOf({ id, device, tile, name, group }: Series): string {
    const location = oneDevice
      ? isTiled && locationName(tile)
      : locationLabel({ device, tile, deviceName: model.tracks.nameOf({ device, tile: null }) });
    const hasTwin = model.tracks.series.some(
      (other) => other.id !== id && other.name === name && other.device === device && other.tile === tile,
    );
    return [hasTwin && group, location].filter(Boolean).join(', ');
  }

  function figure(title: string, value: (row: Row) => number | null, description?: string): TableColumn<Row> {
    const format = (row: Row): string =>
      row.of.aggregation === 'or' ? NO_VALUE : formatValue(value(row), briefUnit(row.of.unit));
    return { title, value, format, description, numeric: true };
  }

  const columns: TableColumn<Row>[] = [
    { title: 'Track', value: ({ of }) => of.name, cell: name },
    { title: 'Source', value: ({ of }) => sourceOf(of), cell: source },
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
      format: ({ of, perSecond }) => formatValue(perSecond, briefUnit(unitIn('rate', of.unit))),
      description: 'Per second of sampled time',
      numeric: true,
    },
  ];
</script>

{#snippet name({ of }: Row)}<span class="name truncate" title={of.name}>{of.name}</span>{/snippet}

{#snippet source({ of }: Row)}
  <span class="source">
    <!-- It is cut at its start, since the tile at its end tells rows apart. -->
    <span class="truncate" dir="rtl" title={sourceOf(of)}><bdi>{sourceOf(of)}</bdi></span>
    <ProvenanceBadge provenance={of.provenance} />
  </span>
{/snippet}

{#snippet total({ of, aggregate }: Row)}
  {#if of.aggregation === 'or'}
    <span class="flags">{flagsText(of, aggregate)}</span>
  {:else if of.aggregation === 'sum'}
    <span title={aggregate !== null && Number.isSafeInteger(aggregate) ? formatCount(aggregate) : undefined}>
      {formatValue(aggregate, briefUnit(of.unit))}
    </span>
  {:else}
    {NO_VALUE}
  {/if}
{/snippet}

<ErrorNotice error={answer.error} />
{#if answer.value}
  {const { rows, covered } = $derived(answer.value)}
  {#if rows.some(({ exact }) => !exact)}
    <p class="notice small">
      Only coarse history is left here, so every row covers the {formatDuration(covered.endNs - covered.startNs)} from
      {model.clock.format(covered.startNs, model.pixelNs)} to {model.clock.format(covered.endNs, model.pixelNs)}.
    </p>
  {/if}
  <div><DataTable label="Statistics" {rows} {columns} empty="No series is shown." /></div>
{:else if answer.running}
  <Loading />
{/if}

<style>
  /* The two columns of text share the width that the figures leave. */
  div :global(td:nth-child(-n + 2)) {
    width: 40%;
    min-width: 150px;
    max-width: 0;
  }
  div :global(td:first-child) {
    width: 60%;
  }
  .name {
    display: block;
  }
  .source {
    display: flex;
    gap: 6px;
  }
  .flags {
    white-space: normal;
  }
</style>
