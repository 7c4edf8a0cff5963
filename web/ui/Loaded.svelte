<!-- @component What a task gave, or why there is nothing yet. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import type { Task } from '../core/task.svelte.ts';
  import ErrorNotice from './ErrorNotice.svelte';
  import Loading from './Loading.svelte';

  const { task, children }: { task: Task<Value | undefined>; children: Snippet<[Value]> } = $props();
</script>

{#if task.error}
  <ErrorNotice error={task.error} />
{:else if task.value === undefined}
  <Loading />
{:else}
  {@render children(task.value)}
{/if}
