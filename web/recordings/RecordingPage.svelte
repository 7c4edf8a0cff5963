<script lang="ts">
  import { getRecording, libraryTopic } from '../../shared/api/recordings.ts';
  import { messageWithFix } from '../../shared/errors.ts';
  import { api } from '../connection/api.ts';
  import { topic } from '../connection/state.ts';
  import { load } from '../connection/task.svelte.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import Loading from '../ui/Loading.svelte';
  import { libraryHref } from './links.ts';
  import RecordingView from './RecordingView.svelte';

  const { id }: { id: string } = $props();
  const revision = $derived(topic(libraryTopic).revision);
  const details = load((signal) => {
    void revision;
    return api.call(getRecording, { id }, { signal });
  });
</script>

{#if details.error}
  <EmptyState title="This recording cannot be opened" message={messageWithFix(details.error)}>
    <a class="button primary" href={libraryHref}>Back to the library</a>
  </EmptyState>
{:else if details.value}
  <RecordingView details={details.value} />
{:else}
  <Loading />
{/if}
