<script lang="ts">
  import { runDoctor, type Check } from '../../../shared/api/doctor.ts';
  import { plural } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import Prose from '../../ui/Prose.svelte';

  const STATES: Record<Check['state'], [label: string, tone: string]> = {
    ok: ['Works', 'good'],
    partial: ['In part', 'warning'],
    absent: ['Absent', ''],
    failed: ['Fails', 'danger'],
  };

  const examine = (signal: AbortSignal) => api.call(runDoctor, {}, { signal });
  const report = load(examine);
  const failures = $derived(report.value?.checks.filter(({ state }) => state === 'failed').length);
  const sections = $derived([
    { title: 'This machine', uuid: undefined },
    ...(report.value?.devices ?? []).map(({ index, name, uuid }) => ({ title: `Device ${index}: ${name}`, uuid })),
  ]);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="card-page stack" role="region" aria-label="Checks" tabindex="0">
  <div class="row">
    {#if failures !== undefined}<span class={['badge', failures > 0 ? 'danger' : 'good']}>
        {failures > 0 ? `${plural(failures, 'check')} failed` : 'No check failed'}
      </span>{/if}
    <p class="spacer muted">Restart the server after installing a driver or a library.</p>
    <button disabled={report.running} onclick={() => report.run(examine)}>Check again</button>
  </div>
  <ErrorNotice error={report.error} />
  {#if report.value}
    {#each sections as { title, uuid } (uuid)}
      <section class="card stack">
        <h2>{title}</h2>
        <table aria-label={title}>
          <tbody>
            {#each report.value.checks.filter(({ device }) => device === uuid) as { capability, state, message, fix } (capability)}
              <tr>
                <th scope="row">{capability}</th>
                <td class="state"><span class="badge {STATES[state][1]}">{STATES[state][0]}</span></td>
                <td class="cause">
                  <Prose text={message} />
                  {#if fix}<p><strong>Fix:</strong> <Prose text={fix} /></p>{/if}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      </section>
    {/each}
  {:else if report.running}
    <Loading message="Checking" />
  {/if}
</div>

<style>
  th {
    width: 220px;
  }
  .state {
    width: 80px;
  }
  .cause {
    white-space: normal;
  }
  @media (width < 860px) {
    .row,
    tr {
      display: flex;
      flex-wrap: wrap;
    }
    th {
      flex: 1;
      border: 0;
    }
    .state {
      border: 0;
    }
    .cause {
      width: 100%;
      overflow-wrap: anywhere;
    }
  }
</style>
