<script lang="ts">
  import type { Alert } from '../../shared/alerts/alert.ts';
  import { alertsTopic } from '../../shared/api/alerts.ts';
  import { formatDuration } from '../../shared/units.ts';
  import { devices, topic } from '../connection/state.ts';
  import { href } from '../shell/router.svelte.ts';
  import DataTable from '../ui/DataTable.svelte';
  import ProvenanceBadge from '../ui/ProvenanceBadge.svelte';

  function lastedNs({ startedAt, endedAt }: Alert): number | null {
    return endedAt ? (Date.parse(endedAt) - Date.parse(startedAt)) * 1e6 : null;
  }

  function placeOf({ device, deviceName, tile }: Alert): string {
    const index = devices().find(({ uuid }) => uuid === device)?.index;
    return `${index === undefined ? deviceName : `GPU ${index}`}${tile === null ? '' : `, tile ${tile}`}`;
  }
</script>

{#snippet state(alert: Alert)}
  <span class={['badge', { danger: alert.state === 'firing' }]}>{alert.state}</span>
{/snippet}

{#snippet place(alert: Alert)}
  <span title={alert.deviceName}>{placeOf(alert)}</span>
  <ProvenanceBadge provenance={alert.provenance} />
{/snippet}

{#snippet followUp({ recording, problem }: Alert)}
  {#if recording}<a href={href(['recordings', recording])}>Open the recording</a>{/if}
  {#if problem}<span class="badge warning">{problem}</span>{/if}
{/snippet}

<section class="card stack" aria-label="Alerts">
  <h2>Latest alerts</h2>
  <DataTable
    label="Latest alerts"
    rows={topic(alertsTopic)}
    pageSize={8}
    empty="No rule has fired."
    columns={[
      {
        title: 'Started',
        value: ({ startedAt }) => startedAt,
        format: ({ startedAt }) => new Date(startedAt).toLocaleString(),
      },
      { title: 'State', value: (alert) => alert.state, cell: state },
      { title: 'Rule', value: ({ rule }) => rule.name },
      { title: 'Where', value: placeOf, cell: place },
      { title: 'What', value: ({ message }) => message },
      { title: 'Lasted', value: lastedNs, format: (alert) => formatDuration(lastedNs(alert)), numeric: true },
      { title: 'Saved', value: ({ recording }) => recording, cell: followUp },
    ]}
  />
</section>
