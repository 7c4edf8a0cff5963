<script lang="ts">
  import { connection } from '../connection/connection.svelte.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import MissingValue from '../ui/MissingValue.svelte';
  import { telemetrySources } from '../../shared/telemetry/state.ts';

  const problems = $derived(
    connection.deviceList?.problems.filter(({ source }) => telemetrySources.includes(source)) ?? [],
  );
</script>

<EmptyState
  title="No GPU has telemetry"
  message="Start the server with `--simulate max` to try this page on simulated cards."
>
  <dl class="facts">
    {#each problems as problem (problem.source)}
      <dt>{problem.source}</dt>
      <dd><MissingValue missing={problem} full /></dd>
    {/each}
  </dl>
</EmptyState>

<style>
  dl {
    text-align: left;
  }
</style>
