<script lang="ts">
  import * as z from 'zod';
  import { eraseRecording, libraryTopic, listTrash } from '../../../shared/api/recordings.ts';
  import { recordingLimits } from '../../../shared/base/limits.ts';
  import { formatBytes } from '../../../shared/base/units.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import { api } from '../../core/api.ts';
  import { libraryHref } from '../../core/links.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import { topic } from '../../core/state.ts';
  import { load } from '../../core/task.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Scroller from '../../ui/Scroller.svelte';
  import { numberColumn, sortField, type TableColumn } from '../../ui/table.ts';
  import { orToast } from '../../ui/toasts.svelte.ts';
  import { restore } from './actions.ts';
  import { kindText, momentColumn } from './describe.ts';

  const view = urlState({ search: z.string().default(''), sort: sortField });
  const list = load((signal) => {
    void topic(libraryTopic).revision;
    return api.call(listTrash, { search: view.search }, { signal });
  });
  let doomed = $state.raw<{ id: string; name: string }>();

  async function erase(id: string): Promise<void> {
    await orToast(api.call(eraseRecording, { id }));
    doomed = undefined;
  }

  const columns: TableColumn<RecordingInfo>[] = [
    { title: 'Name', value: ({ name }) => name, cell: nameCell },
    { title: 'Kind', value: kindText, minor: true },
    { title: 'Owner', value: ({ owner }) => owner, minor: true },
    { ...momentColumn('Made', ({ createdMs }) => createdMs), minor: true },
    { ...momentColumn('Deleted', ({ deletedMs }) => deletedMs!), minor: true },
    { ...numberColumn('Size', ({ bytes }) => bytes, formatBytes), minor: true },
    { title: 'Actions', value: () => null, cell: actionsCell },
  ];
</script>

{#snippet nameCell({ name, prunable }: RecordingInfo)}
  <div class="row">
    <span class="truncate" title={name}>{name}</span>
    {#if prunable}<span class="badge" title="It made room for newer runs. Opening a link to it restores it.">
        pruned
      </span>{/if}
  </div>
{/snippet}

{#snippet actionsCell(info: RecordingInfo)}
  {#if session.mayChange(info.owner)}
    <div class="row">
      <button aria-label="Restore {info.name}" onclick={() => restore(info.id)}>Restore</button>
      <IconButton icon="trash" label="Delete {info.name} for good" onclick={() => (doomed = info)} />
    </div>
  {/if}
{/snippet}

<div class="toolbar">
  <a href={libraryHref}>Library</a>
  <span class="muted" aria-hidden="true">/</span>
  <h2>Trash</h2>
  <input type="search" aria-label="Search the trash" placeholder="Search" maxlength="500" bind:value={view.search} />
  <span class="muted small">
    Recordings stay here for {recordingLimits.trashDays} days, unless the library needs the room sooner.
  </span>
</div>
<Loaded task={list}>
  {#snippet children({ recordings, unreadable })}
    {#each unreadable as { id, message } (id)}
      <ErrorNotice tone="warning" error={{ message: `${id} cannot be opened. ${message}` }}>
        {#if session.mayActAs('admin')}<button onclick={() => (doomed = { id, name: id })}>Delete for good</button>{/if}
      </ErrorNotice>
    {/each}
    <Scroller>
      <DataTable
        label="Trash"
        rows={recordings}
        {columns}
        bind:sort={view.sort}
        empty={view.search ? 'No recording matches.' : 'The trash is empty.'}
      />
    </Scroller>
  {/snippet}
</Loaded>
{#if doomed}
  <Dialog open title="Delete for good" onclose={() => (doomed = undefined)}>
    <p>{doomed.name} cannot be restored after this.</p>
    {#snippet actions()}
      <button onclick={() => (doomed = undefined)}>Cancel</button>
      <button class="danger" onclick={() => erase(doomed!.id)}>Delete</button>
    {/snippet}
  </Dialog>
{/if}
