<script lang="ts">
  import { getSummary } from '../../../shared/api/recordings.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import {
    describePeak,
    deviceLabels,
    figureTitles,
    figures,
    formatFigure,
  } from '../../../shared/recordings/summary-text.ts';
  import type { SeriesSummary } from '../../../shared/recordings/summary.ts';
  import { formatBytes, formatCount, formatDuration, formatValue, plural } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { formatMoment } from '../../ui/dates.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import { sortField, type TableColumn } from '../../ui/table.ts';

  const MAX_GAPS = 50;

  const { info }: { info: RecordingInfo } = $props();
  const view = urlState({ seriesSort: sortField });
  const id = $derived(info.id);
  const summary = load((signal) => api.call(getSummary, { id }, { signal }));

  const unlistedGaps = $derived((summary.value?.gaps.length ?? 0) - MAX_GAPS);
  const positionOf = ({ device }: SeriesSummary): number => info.devices.findIndex(({ uuid }) => uuid === device);
  const labels = $derived(
    deviceLabels((summary.value?.series ?? []).toSorted((a, b) => positionOf(a) - positionOf(b))),
  );
  const columns: TableColumn<SeriesSummary>[] = [
    { title: 'Series', value: ({ name }) => name, cell: nameCell },
    { title: 'Group', value: ({ group }) => group, cell: groupCell, minor: true },
    { title: 'Tile', value: ({ tile }) => tile, numeric: true },
    { title: 'Count', value: ({ count }) => count, numeric: true, minor: true },
    { title: 'Missing', value: ({ missing }) => missing, numeric: true, minor: true },
    ...figures.map((figure): TableColumn<SeriesSummary> => ({
      title: figureTitles[figure],
      value: (series) => series[figure],
      format: (series) => formatFigure(series, figure),
      numeric: true,
    })),
    {
      title: 'By',
      value: ({ aggregation }) => aggregation,
      description: 'How the aggregate combines values',
      minor: true,
    },
  ];
</script>

{#snippet nameCell({ name }: SeriesSummary)}<div class="name truncate" title={name}>{name}</div>{/snippet}
{#snippet groupCell({ group }: SeriesSummary)}<div class="group truncate" title={group}>{group}</div>{/snippet}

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
    {#each summary.value?.memory ?? [] as peak, position (position)}
      <dt>{peak.group}</dt>
      <dd>A peak of {describePeak(peak, labels)}</dd>
    {/each}
    {#each summary.value?.energy ?? [] as { device, joules } (device)}
      <dt>Energy</dt>
      <dd>{formatValue(joules, 'J')} on {labels.get(device)}</dd>
    {/each}
    {#each summary.value?.gaps.slice(0, MAX_GAPS) ?? [] as { startNs, endNs, reason, message }, position (position)}
      <dt>Gap</dt>
      <dd>{formatDuration(startNs)} to {formatDuration(endNs)} ({reason}): {message}</dd>
    {/each}
    {#if unlistedGaps > 0}
      <dt>Gaps</dt>
      <dd>{formatCount(unlistedGaps)} more are on the timeline.</dd>
    {/if}
  </dl>
  <Loaded task={summary}>
    {#snippet children({ series, derived: workedOut })}
      {#each labels as [device, label] (device)}
        {const rows = $derived([...series, ...workedOut].filter((one) => one.device === device))}
        <section class="card">
          <h3>{label}</h3>
          <DataTable label="Series of {label}" {rows} {columns} bind:sort={view.seriesSort} />
        </section>
      {/each}
    {/snippet}
  </Loaded>
</div>

<style>
  section {
    flex: none;
    overflow-x: auto;
  }
  h3 {
    padding: 0 10px 4px;
    overflow-wrap: anywhere;
  }
  .name {
    max-width: max(24vw, 160px);
  }
  .group {
    max-width: 10vw;
  }
</style>
