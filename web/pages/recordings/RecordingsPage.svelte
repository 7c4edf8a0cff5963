<script lang="ts">
  import * as z from 'zod';
  import { router, urlState } from '../../core/router.svelte.ts';
  import { load } from '../../core/task.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import JobProgress from '../../ui/JobProgress.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Library from './Library.svelte';
  import { COMPARE } from '../../core/links.ts';
  import Trash from './Trash.svelte';
  import { uploads } from './uploads.svelte.ts';

  const view = urlState({ trash: z.boolean().default(false) });
  const id = $derived(router.path.at(1));
  const comparison = load(async () => (id === COMPARE ? import('./compare/ComparePage.svelte') : undefined));
  const recording = load(async () => (id && id !== COMPARE ? import('./RecordingPage.svelte') : undefined));
</script>

{#each uploads.shown as upload (upload)}
  {const { error, progress } = $derived(upload.task)}
  {#if error}
    <ErrorNotice error={{ ...error, message: `${upload.name} was not added. ${error.message}` }}>
      <button onclick={() => uploads.dismiss(upload)}>Dismiss</button>
    </ErrorNotice>
  {:else}
    <div class="toolbar">
      <strong class="truncate">{upload.name}</strong>
      <JobProgress {progress} oncancel={() => uploads.dismiss(upload)} />
    </div>
  {/if}
{/each}

{#if id === undefined && view.trash}
  <Trash />
{:else if id === undefined}
  <Library />
{:else if id === COMPARE}
  <Loaded task={comparison}>{#snippet children({ default: ComparePage })}<ComparePage />{/snippet}</Loaded>
{:else}
  <Loaded task={recording}>
    {#snippet children({ default: RecordingPage })}{#key id}<RecordingPage {id} />{/key}{/snippet}
  </Loaded>
{/if}
