<script lang="ts">
  import { getSummary } from '../../../shared/api/recordings.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import { deviceLabels, figureTitles, figures, formatFigure } from '../../../shared/recordings/summary-text.ts';
  import type { SeriesSummary } from '../../../shared/recordings/summary.ts';
  import { formatBytes, formatCount, formatDuration, formatValue, plural } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { tileSuffix } from '../../core/device-names.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { formatMoment } from '../../ui/dates.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import type { TableColumn } from '../../ui/table.ts';

  const MAX_GAPS = 50;

  const { info }: { info: RecordingInfo } = $props();
  const id = $derived(info.id);
  const summary = load((signal) => api.call(getSummary, { id }, { signal }));

  const labels = $derived(deviceLabels(summary.value?.series ?? []));
  const columns: TableColumn<SeriesSummary>[] = [
    { title: 'Series', value: ({ name }) => name },
    { title: 'Group', value: ({ group }) => group },
    { title: 'Device', value: ({ device, tile }) => labels.get(device) + tileSuffix(tile) },
    { title: 'Count', value: ({ count }) => count, numeric: true },
    { title: 'Missing', value: ({ missing }) => missing, numeric: true },
    ...figures.map((figure): TableColumn<SeriesSummary> => ({
      title: figureTitles[figure],
      value: (series) => series[figure],
      format: (series) => formatFigure(series, figure),
      numeric: true,
    })),
    { title: 'By', value: ({ aggregation }) => aggregation, description: 'How the aggregate combines values' },
  ];
</script>

<div class="card-page stack">
  <dl class="facts card">
    <dt>Made</dt>
    <dd>{formatMoment(info.createdMs)} by {info.owner}, with zescope {info.writer}</dd>
    <dt>Size</dt>
    <dd>{formatBytes(info.bytes)}{info.durationNs === null ? '' : `, for ${formatDuration(info.durationNs)}`}</dd>
    {#each info.devices as { uuid, name, driver }, position (position)}
      <dt>Device</dt>
      <dd>{name}, driver {driver} <span class="muted mono">{uuid}</span></dd>
    {/each}
    {#if info.command}
      <dt>Program</dt>
      <dd>
        <code>{info.command.join(' ')}</code>{info.exitCode === undefined ? '' : `, which exited with ${info.exitCode}`}
      </dd>
    {/if}
    {#if info.trace}
      <dt>Trace</dt>
      <dd>
        {plural(info.trace.launches, 'launch', 'launches')} in {plural(info.trace.processes, 'process', 'processes')},
        and {formatCount(info.trace.untimed)} that could not be timed
      </dd>
    {/if}
    {#each summary.value?.energy ?? [] as { device, joules } (device)}
      <dt>Energy</dt>
      <dd>{formatValue(joules, 'J')} on {labels.get(device)}</dd>
    {/each}
    {#each summary.value?.gaps.slice(0, MAX_GAPS) ?? [] as { startNs, endNs, reason, message }, position (position)}
      <dt>Gap</dt>
      <dd>{formatDuration(startNs)} to {formatDuration(endNs)} ({reason}): {message}</dd>
    {/each}
  </dl>
  <Loaded task={summary}>
    {#snippet children({ series })}
      {#if series.length > 0}<div class="card"><DataTable label="Series" rows={series} {columns} /></div>{/if}
    {/snippet}
  </Loaded>
</div>

<style>
  div.card {
    flex: none;
    overflow-x: auto;
  }
</style>
