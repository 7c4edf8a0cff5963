<script lang="ts">
  import * as z from 'zod';
  import { libraryTopic, listRecordings } from '../../../shared/api/recordings.ts';
  import { recordingLimits } from '../../../shared/base/limits.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import { NO_VALUE, formatBytes, formatDuration } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { topic } from '../../core/state.ts';
  import { load } from '../../core/task.svelte.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { href, router, urlState } from '../../core/router.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { formatMoment } from '../../ui/dates.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import FileButton from '../../ui/FileButton.svelte';
  import Icon from '../../ui/Icon.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Loading from '../../ui/Loading.svelte';
  import { numberColumn, sortField, type TableColumn } from '../../ui/table.ts';
  import { deleteWithUndo, downloadFile, whyNotChange } from './actions.ts';
  import Badges from './Badges.svelte';
  import { deviceText, kindText, lengthNs, momentColumn } from './describe.ts';
  import { compareHref, labHref, recordingHref, trashHref } from '../../core/links.ts';
  import RenameDialog from './RenameDialog.svelte';
  import { uploads } from './uploads.svelte.ts';

  const IMPORTS = `Drop a recording here, or output of unitrace, oneprof, xpu-smi, nvidia-smi or intel_gpu_top, a Chrome trace or a thread table, of up to ${formatBytes(recordingLimits.importBytes)}.`;

  const view = urlState({ search: z.string().default(''), sort: sortField });
  const list = load((signal) => {
    void topic(libraryTopic).revision;
    return api.call(listRecordings, { search: view.search }, { signal });
  });
  let searchBox = $state<HTMLInputElement>();
  let renamed = $state.raw<RecordingInfo>();
  let picked = $state.raw<RecordingInfo[]>([]);

  const ownerText = ({ owner, sample }: RecordingInfo): string => (sample ? '' : owner);
  const isPicked = ({ id }: RecordingInfo): boolean => picked.some((other) => other.id === id);

  function pick(info: RecordingInfo): void {
    picked = isPicked(info) ? picked.filter(({ id }) => id !== info.id) : [...picked, info].slice(-2);
  }

  function compare(): void {
    const [older, newer] = picked.toSorted((a, b) => a.createdMs - b.createdMs);
    router.go(compareHref(older.id, newer.id));
  }

  async function remove(info: RecordingInfo): Promise<void> {
    if ((await deleteWithUndo(info.id, info.name)) && isPicked(info)) pick(info);
  }

  const columns: TableColumn<RecordingInfo>[] = [
    { title: 'Name', value: ({ name }) => name, cell: nameCell },
    { title: 'Kind', value: kindText, cell: kindCell, minor: true },
    { title: 'Device', value: deviceText, cell: deviceCell, minor: true },
    { title: 'Owner', value: ownerText, cell: ownerCell, minor: true },
    { ...momentColumn('Made', ({ createdMs }) => createdMs), minor: true },
    {
      ...numberColumn('Length', lengthNs, formatDuration),
      description: 'Of a kernel run, its median time',
      minor: true,
    },
    { ...numberColumn('Size', ({ bytes }) => bytes, formatBytes), minor: true },
    { title: 'Actions', value: () => null, cell: actionsCell },
  ];

  useCommands('Recordings', [
    { title: 'Search the recordings', keys: ['/'], run: () => searchBox?.focus() },
    { title: 'Compare the two ticked recordings', run: compare, enabled: () => picked.length === 2 },
  ]);
</script>

{#snippet nameCell(info: RecordingInfo)}
  <div class="row name">
    <input type="checkbox" aria-label="Compare {info.name}" checked={isPicked(info)} onchange={() => pick(info)} />
    <a class="truncate" title={info.name} href={info.run ? labHref(info.id) : recordingHref(info.id)}>{info.name}</a>
    <Badges {info} />
  </div>
  <div class="brief muted small">
    {[kindText(info), ownerText(info), formatMoment(info.createdMs)].filter(Boolean).join(' · ')}
  </div>
{/snippet}

{#snippet cut(text: string)}<div class="cut truncate" title={text}>{text || NO_VALUE}</div>{/snippet}
{#snippet kindCell(info: RecordingInfo)}{@render cut(kindText(info))}{/snippet}
{#snippet deviceCell(info: RecordingInfo)}{@render cut(deviceText(info))}{/snippet}
{#snippet ownerCell(info: RecordingInfo)}{@render cut(ownerText(info))}{/snippet}

{#snippet actionsCell(info: RecordingInfo)}
  {const busy = $derived(info.state === 'recording')}
  {const refusal = $derived(whyNotChange(info))}
  <div class="actions">
    <IconButton icon="table" label="Details of {info.name}" onclick={() => router.go(recordingHref(info.id))} />
    <IconButton icon="edit" label="Rename {info.name}" {refusal} onclick={() => (renamed = info)} />
    <IconButton icon="download" label="Download {info.name}" disabled={busy} onclick={() => downloadFile(info.id)} />
    <IconButton icon="trash" label="Delete {info.name}" {refusal} onclick={() => remove(info)} />
  </div>
{/snippet}

<div class="toolbar">
  <h2>Library</h2>
  <input
    type="search"
    aria-label="Search the recordings"
    placeholder="Search names, kernels, notes"
    size="28"
    maxlength="500"
    bind:this={searchBox}
    bind:value={view.search}
  />
  <a href={trashHref}>Trash</a>
  <span class="spacer"></span>
  {#if picked.length < 2}<span class="muted small">Tick two to compare them</span>{/if}
  <button disabled={picked.length < 2} onclick={compare}>Compare</button>
  <FileButton primary multiple refusal={session.whyNot('add files')} onfiles={(files) => uploads.add(files)}>
    <Icon name="upload" /> Add files
  </FileButton>
</div>
<ErrorNotice error={list.error} />
{#each list.value?.unreadable ?? [] as { id, message } (id)}
  <ErrorNotice tone="warning" error={{ message: `${id} cannot be opened. ${message}` }}>
    {#if session.mayActAs('admin')}<button onclick={() => deleteWithUndo(id, id)}>Delete it</button>{/if}
  </ErrorNotice>
{/each}

{#if list.value?.recordings.length === 0 && !view.search}
  <EmptyState title="No recordings yet" message={IMPORTS}>
    <p>Or <a href={href(['live'])}>record the live view</a>, or <a href={href(['kernels'])}>run a kernel</a>.</p>
  </EmptyState>
{:else if list.value}
  <div class="list">
    <DataTable
      label="Recordings"
      rows={list.value.recordings}
      {columns}
      bind:sort={view.sort}
      empty="No recording matches."
    />
    <p class="muted small">{session.whyNot('add or change recordings') ?? IMPORTS}</p>
  </div>
{:else if !list.error}
  <Loading />
{/if}
{#if renamed}<RenameDialog info={renamed} onclose={() => (renamed = undefined)} />{/if}

<style>
  .list {
    flex: 1;
    min-height: 0;
    overflow: auto;
    background: var(--surface);
  }
  .list p {
    padding: 12px;
  }
  .name {
    max-width: 27vw;
  }
  .cut {
    max-width: 11vw;
  }
  .actions {
    display: flex;
  }
  .brief {
    display: none;
  }
  @media (width < 860px) {
    .name {
      flex-wrap: wrap;
      gap: 2px 8px;
      max-width: calc(100vw - 160px);
    }
    .name a {
      max-width: calc(100% - 24px);
    }
    .brief {
      display: block;
    }
  }
</style>
