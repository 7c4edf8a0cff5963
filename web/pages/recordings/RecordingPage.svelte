<script lang="ts">
  import { getRecording, libraryTopic } from '../../../shared/api/recordings.ts';
  import { messageWithFix } from '../../../shared/base/errors.ts';
  import { api } from '../../core/api.ts';
  import { topic } from '../../core/state.ts';
  import { load } from '../../core/task.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import { libraryHref } from '../../core/links.ts';
  import RestoreButton from '../../views/trash/RestoreButton.svelte';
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
    <RestoreButton error={details.error} />
    <a class="button" href={libraryHref}>Back to the library</a>
  </EmptyState>
{:else if details.value}
  <RecordingView details={details.value} />
{:else}
  <Loading />
{/if}
