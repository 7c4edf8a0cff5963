<!-- @component Who is using the counters, and how each stream is doing. -->
<script lang="ts">
  import type { StreamInfo } from '../../../shared/api/metrics.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { locationLabel } from '../../core/device-names.ts';
  import Leases from '../team/Leases.svelte';
  import DataTable from '../../ui/DataTable.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import type { LiveState } from './live-state.svelte.ts';

  let { live, open = $bindable() }: { live: LiveState; open: boolean } = $props();

  const formatPeriod = (ns: number | null): string => formatDuration(ns, 4);

  const columns: TableColumn<StreamInfo>[] = [
    { title: 'Group', value: ({ group }) => group },
    { title: 'Where', value: locationLabel },
    {
      title: 'Held by',
      value: ({ holders }) => holders.map(({ owner, purpose }) => `${owner} (${purpose})`).join(', '),
    },
    { title: 'State', value: ({ state }) => state },
    numberColumn('Requested', ({ requestedPeriodNs }) => requestedPeriodNs, formatPeriod),
    numberColumn('Granted', ({ grantedPeriodNs }) => grantedPeriodNs, formatPeriod),
    numberColumn('Dropped', ({ droppedReports }) => droppedReports),
    numberColumn('Gaps', ({ gaps }) => gaps),
    {
      title: 'Clock',
      value: ({ alignment }) => alignment,
      description: 'How well the counters’ time lines up with the host’s',
    },
  ];

  function release(): void {
    live.stop(true);
    open = false;
  }
</script>

<Dialog bind:open title="Who holds the counters" width={1040}>
  <DataTable label="Streams" rows={live.streams} {columns} empty="Nobody is streaming counters." />
  <h3>Leases and queue</h3>
  <Leases leases={live.leases} />
  {#snippet actions()}
    <span class="spacer muted">
      An admin can leave the counters to an outside profiler, until someone asks for them. Telemetry goes on.
    </span>
    <button class="danger" disabled={!live.mayRelease} onclick={release}> Release for everyone </button>
  {/snippet}
</Dialog>
