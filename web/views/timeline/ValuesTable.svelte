<!-- @component The points of one track, as they are drawn. -->
<script lang="ts">
  import { formatDuration, formatValue } from '../../../shared/base/units.ts';
  import type { Interval } from '../../ui/canvas/interval.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { paced } from './paced.svelte.ts';
  import { pointsBetween, type PlotPoint } from './points.ts';
  import { pointText } from './text.ts';

  const { model, range }: { model: TimelineModel; range: Interval } = $props();
  let chosenId = $state<string>();

  const PACE_MS = 1000;
  const charts = paced(
    () => model.scene.charts,
    () => (model.viewport.following ? PACE_MS : 0),
  );
  const series = $derived(model.nearby.find(({ id }) => id === chosenId) ?? model.nearby.at(0));
  const chart = $derived(series && charts.current.get(series.id));
  const rows = $derived(chart ? pointsBetween(chart.points, range.start, range.end) : []);

  const columns: TableColumn<PlotPoint>[] = [
    { title: 'Time', value: ({ time }) => time, format: ({ time }) => model.clock.format(time, chart!.bucketNs) },
    { title: 'Least', value: ({ low }) => low, format: ({ low }) => formatValue(low, chart!.unit), numeric: true },
    {
      title: 'Mean',
      value: ({ mean }) => mean,
      format: (point) => pointText(series!, chart!.unit, point),
      numeric: true,
    },
    {
      title: 'Greatest',
      value: ({ high }) => high,
      format: ({ high }) => formatValue(high, chart!.unit),
      numeric: true,
    },
  ];
</script>

<div class="toolbar">
  <select aria-label="Track" bind:value={() => series?.id, (id) => (chosenId = id)}>
    {#each model.nearby as option (option.id)}<option value={option.id}>
        {option.name} ({model.tracks.nameOf(option)})
      </option>{/each}
  </select>
  {#if chart}<span class="muted small">
      Each row covers {formatDuration(chart.bucketNs)}. Zoom in for finer rows.
    </span>{/if}
</div>
<DataTable label="Values" {rows} {columns} pageSize={100} empty="No samples in this range." />
