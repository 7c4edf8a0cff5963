<!-- @component Who is using the counters, and how each stream is doing. -->
<script lang="ts">
  import type { StreamInfo } from '../../shared/api/metrics.ts';
  import { formatCount, formatDuration } from '../../shared/units.ts';
  import { devices } from '../connection/state.ts';
  import Leases from '../team/Leases.svelte';
  import DataTable from '../ui/DataTable.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import type { TableColumn } from '../ui/table.ts';
  import type { LiveSession } from './session.svelte.ts';

  let { session, open = $bindable() }: { session: LiveSession; open: boolean } = $props();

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
  <h3>Leases and queue</h3>
  <Leases leases={session.leases} />
  {#snippet actions()}
    <span class="spacer muted">
      An admin can leave the counters to an outside profiler, until someone asks for them. Telemetry goes on.
    </span>
    <button class="danger" disabled={!session.mayRelease} onclick={release}> Release for everyone </button>
  {/snippet}
</Dialog>
