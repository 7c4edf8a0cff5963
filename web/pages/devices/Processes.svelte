<script lang="ts">
  import type { Reading } from '../../../shared/model/reading.ts';
  import type { GpuProcess } from '../../../shared/telemetry/state.ts';
  import { formatBytes } from '../../../shared/base/units.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import MissingValue from '../../ui/MissingValue.svelte';
  import type { Sort, TableColumn } from '../../ui/table.ts';
  import Value from './Value.svelte';

  const { processes }: { processes: Reading<GpuProcess[]> } = $props();
  let sort = $state<Sort>({ by: 'Memory', descending: true });

  const columns: TableColumn<GpuProcess>[] = [
    { title: 'PID', value: ({ pid }) => String(pid) },
    { title: 'Command', value: (process) => process.command.value, cell: command },
    { title: 'Engines', value: ({ engines }) => engines.join(', ') || 'none' },
    { title: 'Memory', value: ({ memoryBytes }) => memoryBytes.value, cell: memory, numeric: true },
    { title: 'Shared', value: ({ sharedBytes }) => sharedBytes.value, cell: shared, numeric: true },
  ];
</script>

{#snippet command(process: GpuProcess)}
  <Value reading={process.command} />
  {#if process.own}<span class="badge">zescope</span>{/if}
{/snippet}
{#snippet memory({ memoryBytes }: GpuProcess)}<Value reading={memoryBytes} format={formatBytes} />{/snippet}
{#snippet shared({ sharedBytes }: GpuProcess)}<Value reading={sharedBytes} format={formatBytes} />{/snippet}

{#if processes.missing}
  <EmptyState title="No process list"><p><MissingValue missing={processes.missing} full /></p></EmptyState>
{:else}
  <div class="card">
    <DataTable
      label="Processes on the card"
      rows={processes.value}
      {columns}
      bind:sort
      empty="No process that this user may see has the card open."
    />
  </div>
{/if}

<style>
  div {
    max-width: 896px;
    margin: 12px;
    padding: 4px;
  }
</style>
