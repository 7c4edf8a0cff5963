<!-- @component Why each way of finding GPUs found none. -->
<script lang="ts">
  import { connection } from '../../core/connection.svelte.ts';
  import MissingValue from '../../ui/MissingValue.svelte';

  /** `sources` narrows the list. */
  const { sources }: { sources?: string[] } = $props();
  const problems = $derived(
    connection.deviceList?.problems.filter(({ source }) => sources?.includes(source) ?? true) ?? [],
  );
</script>

<dl class="facts">
  {#each problems as problem, position (position)}
    <dt>{problem.source}</dt>
    <dd><MissingValue missing={problem} full /></dd>
  {/each}
</dl>

<style>
  dl {
    text-align: left;
  }
</style>
