<script lang="ts">
  import { deleteNote, restoreNote } from '../../../shared/api/recordings.ts';
  import type { Note } from '../../../shared/recordings/recording.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { session } from '../../core/session.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import { orToast, toasts } from '../../ui/toasts.svelte.ts';
  import { rangeHref } from '../../core/links.ts';

  // `fixed` says why notes cannot be changed.
  const { id, notes, fixed }: { id: string; notes: Note[]; fixed?: string } = $props();

  async function remove({ id: note }: Note): Promise<void> {
    if (!(await orToast(api.call(deleteNote, { id, note })))) return;
    toasts.show('Deleted the note.', {
      action: { label: 'Undo', run: () => orToast(api.call(restoreNote, { id, note })) },
    });
  }
</script>

{#if notes.length === 0}
  <EmptyState title="No notes" message={fixed ?? 'Drag over the timeline to select a range, then choose Annotate.'} />
{:else}
  <ul class="stack">
    {#each notes as note (note.id)}
      <li class="card row">
        <a href={rangeHref(id, note)}>{formatDuration(note.startNs)} to {formatDuration(note.endNs)}</a>
        <p class="spacer">{note.text}</p>
        <span class="muted small">{note.author}</span>
        {#if !fixed && session.mayChange(note.author)}
          <IconButton icon="trash" label="Delete the note" onclick={() => remove(note)} />
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    margin: 0;
    padding: 12px;
    overflow: auto;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
