<!-- @component Chooses other recordings of the same kernels, whose counters and properties join this one's. -->
<script lang="ts">
  import { listRecordings } from '../../../shared/api/recordings.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import IconButton from '../../ui/IconButton.svelte';

  let { id, passes = $bindable() }: { id: string; passes: string[] } = $props();
  const library = load((signal) => api.call(listRecordings, {}, { signal }));

  const all = $derived(library.value?.recordings ?? []);
  const others = $derived(
    all.filter((each) => each.id !== id && !passes.includes(each.id) && !each.sample && each.kind !== 'run'),
  );
</script>

<select
  aria-label="Add another pass"
  disabled={others.length === 0}
  onchange={({ currentTarget }) => {
    passes = [...passes, currentTarget.value];
    currentTarget.value = '';
  }}
>
  <option value="">Add another pass…</option>
  {#each others as other (other.id)}<option value={other.id}>{other.name}</option>{/each}
</select>
{#each passes as pass (pass)}
  {const name = $derived(all.find((each) => each.id === pass)?.name ?? pass)}
  <span class="badge">{name}</span>
  <IconButton icon="close" label="Leave out {name}" onclick={() => (passes = passes.filter((each) => each !== pass))} />
{:else}
  <span class="muted small">A recording with another metric group or the kernels’ properties adds to the verdict.</span>
{/each}

<style>
  select {
    max-width: 180px;
  }
</style>
