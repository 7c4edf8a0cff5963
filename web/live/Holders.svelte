<!-- @component Who is using the counters, and how each stream is doing. -->
<script lang="ts">
  import { leasesTopic } from '../../shared/api/devices.ts';
  import type { StreamInfo } from '../../shared/api/metrics.ts';
  import { formatCount, formatDuration } from '../../shared/units.ts';
  import { devices, topic } from '../connection/state.ts';
  import { placeNamer } from '../timeline/track.ts';
  import DataTable from '../ui/DataTable.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import type { TableColumn } from '../ui/table.ts';
  import type { LiveSession } from './session.svelte.ts';

  let { session, open = $bindable() }: { session: LiveSession; open: boolean } = $props();

  const nameOf = $derived(placeNamer(devices().map(({ uuid, name }) => ({ device: uuid, deviceName: name }))));
  const leases = $derived(
    topic(leasesTopic).filter(
      ({ device, resource }) => resource === 'counters' && session.scope.devices.includes(device),
    ),
  );

  const period = (title: string, value: (stream: StreamInfo) => number | null): TableColumn<StreamInfo> => ({
    title,
    value,
    format: (stream) => formatDuration(value(stream), 4),
    numeric: true,
  });

  const columns: TableColumn<StreamInfo>[] = [
    { title: 'Group', value: ({ group }) => group },
    {
      title: 'Place',
      value: ({ device, tile }) =>
        [`device ${devices().find(({ uuid }) => uuid === device)?.index}`, tile === null ? [] : `tile ${tile}`]
          .flat()
          .join(', '),
    },
    {
      title: 'Held by',
      value: ({ holders }) => holders.map(({ owner, purpose }) => `${owner} (${purpose})`).join(', '),
    },
    { title: 'State', value: ({ state }) => state },
    period('Requested', ({ requestedPeriodNs }) => requestedPeriodNs),
    period('Granted', ({ grantedPeriodNs }) => grantedPeriodNs),
    {
      title: 'Dropped',
      value: ({ droppedReports }) => droppedReports,
      format: ({ droppedReports }) => formatCount(droppedReports),
      numeric: true,
    },
    { title: 'Gaps', value: ({ gaps }) => gaps, numeric: true },
    {
      title: 'Clock',
      value: ({ alignment }) => alignment,
      description: 'How well the counters’ time lines up with the host’s',
    },
  ];

  function release(): void {
    session.stop(true);
    open = false;
  }
</script>

<Dialog bind:open title="Who holds the counters" width={1040}>
  <DataTable label="Streams" rows={session.streams} {columns} empty="Nobody is streaming counters." />
  {#each leases as { id, owner, purpose, position, device } (id)}
    <p class="muted">
      {nameOf({ device, tile: null })}: {owner}
      {position === 0 ? 'holds the lease' : `is number ${position} in the queue`} for {purpose}.
    </p>
  {/each}
  {#snippet actions()}
    <span class="spacer muted">Releasing them lets an outside profiler have the counters. Telemetry goes on.</span>
    <button class="danger" disabled={session.streams.length === 0 || !session.mayRelease} onclick={release}>
      Release for everyone
    </button>
  {/snippet}
</Dialog>
