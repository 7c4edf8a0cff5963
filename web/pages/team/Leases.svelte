<!-- @component Who holds what and who waits, with a way to end each lease that the user may. -->
<script lang="ts">
  import { endLease, type LeaseInfo } from '../../../shared/api/devices.ts';
  import { api } from '../../core/api.ts';
  import { devices } from '../../core/state.ts';
  import { Task } from '../../core/task.svelte.ts';
  import { deviceTitle } from '../../core/device-names.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import { session } from '../../core/session.svelte.ts';

  const { leases }: { leases: LeaseInfo[] } = $props();
  const ending = new Task<LeaseInfo>();

  function deviceOf({ device }: LeaseInfo): string {
    const found = devices().find(({ uuid }) => uuid === device);
    return found ? deviceTitle(found) : device;
  }
</script>

{#snippet state({ position }: LeaseInfo)}
  <span class={['badge', position === 0 ? 'good' : 'accent']}>
    {position === 0 ? 'holds' : `number ${position} in the queue`}
  </span>
{/snippet}

{#snippet end({ id, owner }: LeaseInfo)}
  {#if session.mayActAs(owner === session.info?.user.name ? 'runner' : 'admin')}
    <button disabled={ending.running} onclick={() => ending.run(() => api.call(endLease, { id }))}>End</button>
  {/if}
{/snippet}

<ErrorNotice error={ending.error} />
<DataTable
  label="Leases"
  rows={leases}
  empty="Nobody holds a lease."
  columns={[
    { title: 'Device', value: deviceOf },
    { title: 'Resource', value: ({ resource }) => resource },
    { title: 'User', value: ({ owner }) => owner },
    { title: 'State', value: ({ position }) => position, cell: state },
    { title: 'For', value: ({ purpose }) => purpose },
    ...(session.mayActAs('runner') ? [{ title: 'Actions', value: () => null, cell: end }] : []),
  ]}
/>
