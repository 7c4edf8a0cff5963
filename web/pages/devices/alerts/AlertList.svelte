<script lang="ts">
  import type { Alert } from '../../../../shared/alerts/alert.ts';
  import { alertsTopic } from '../../../../shared/api/alerts.ts';
  import { formatDuration } from '../../../../shared/base/units.ts';
  import { topic } from '../../../core/state.ts';
  import { locationLabel } from '../../../core/device-names.ts';
  import { recordingHref } from '../../../core/links.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import Stacked from '../Stacked.svelte';
  import { formatMoment } from '../../../ui/dates.ts';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';

  const PAGE_ROWS = 8;
  const firing = $derived(topic(alertsTopic).filter(({ state }) => state === 'firing'));
  const alerts = $derived([...firing, ...topic(alertsTopic).filter(({ state }) => state !== 'firing')]);

  function lastedNs({ startedAt, endedAt }: Alert): number | null {
    return endedAt ? (Date.parse(endedAt) - Date.parse(startedAt)) * 1e6 : null;
  }

  function lasted(alert: Alert): string {
    const bound = alert.state === 'cancelled' ? 'at least ' : alert.endedUnseen ? 'at most ' : '';
    return alert.endedAt ? bound + formatDuration(lastedNs(alert)) : '';
  }
</script>

{#snippet state(alert: Alert)}
  <span class={['badge', { danger: alert.state === 'firing' }]}>{alert.state}</span>
{/snippet}

{#snippet ruleName({ rule }: Alert)}<strong>{rule.name}</strong>{/snippet}

{#snippet location(alert: Alert)}
  <span title={alert.deviceName}>{locationLabel(alert)}</span>
  <ProvenanceBadge provenance={alert.provenance} />
{/snippet}

{#snippet followUp({ recording, problem }: Alert)}
  {#if recording}<a href={recordingHref(recording)}>Open the recording</a>{/if}
  {#if problem}<span class="badge warning problem">{problem}</span>{/if}
{/snippet}

<section class="card stack" aria-label="Alerts">
  <h2>Latest alerts</h2>
  <Stacked>
    <DataTable
      label="Latest alerts"
      rows={alerts}
      pageSize={Math.max(PAGE_ROWS, firing.length)}
      empty="No rule has fired."
      columns={[
        {
          title: 'Started',
          value: ({ startedAt }) => startedAt,
          format: ({ startedAt }) => formatMoment(startedAt),
        },
        { title: 'State', value: (alert) => alert.state, cell: state },
        { title: 'Rule', value: ({ rule }) => rule.name, cell: ruleName },
        { title: 'Where', value: locationLabel, cell: location },
        { title: 'What', value: ({ message }) => message },
        { title: 'Lasted', value: lastedNs, format: lasted, numeric: true },
        { title: 'Saved', value: ({ recording }) => recording, cell: followUp },
      ]}
    />
  </Stacked>
</section>

<style>
  .problem {
    white-space: normal;
  }
</style>
