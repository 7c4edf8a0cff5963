<script lang="ts">
  import { readAudit, teamRevisionTopic } from '../../../shared/api/team.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { topic } from '../../core/state.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { formatMoment } from '../../ui/dates.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';

  const log = load((signal) => {
    topic(teamRevisionTopic);
    return api.call(readAudit, { limit: 1000 }, { signal });
  });
</script>

<section class="card stack" aria-label="Audit log">
  <h2>Audit log</h2>
  <ErrorNotice error={log.error} />
  <DataTable
    label="Audit log"
    rows={log.value?.entries ?? []}
    pageSize={50}
    columns={[
      { title: 'When', value: ({ at }) => at, format: ({ at }) => formatMoment(at) },
      { title: 'User', value: ({ user }) => user },
      { title: 'From', value: ({ address }) => address },
      { title: 'Action', value: ({ action }) => action },
      { title: 'Outcome', value: ({ outcome }) => outcome },
      { title: 'Detail', value: ({ detail }) => detail },
    ]}
  />
</section>
