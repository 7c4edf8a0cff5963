<script lang="ts">
  import * as z from 'zod';
  import { addNote, stopRecording } from '../../../shared/api/recordings.ts';
  import { recordingLimits } from '../../../shared/base/limits.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import type { RecordingDetails } from '../../../shared/recordings/recording.ts';
  import { fromField, intervalField } from '../../ui/canvas/marks.ts';
  import { api } from '../../core/api.ts';
  import { router, urlState } from '../../core/router.svelte.ts';
  import { timeRangeOf } from '../../views/timeline/hit.ts';
  import { openingSeries } from '../../views/timeline/opening-series.ts';
  import { settingFields } from '../../views/timeline/settings.ts';
  import Timeline from '../../views/timeline/Timeline.svelte';
  import { session } from '../../core/session.svelte.ts';
  import { load } from '../../core/task.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { orToast } from '../../ui/toasts.svelte.ts';
  import { deleteWithUndo, downloadFile, whyNotAnnotate, whyNotChange } from './actions.ts';
  import Badges from './Badges.svelte';
  import { kindText, resolutionText } from './describe.ts';
  import ExplanationTab from './ExplanationTab.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import KernelsTab from './KernelsTab.svelte';
  import { compareHref, labHref, libraryHref } from '../../core/links.ts';
  import NotesTab from './NotesTab.svelte';
  import RenameDialog from './RenameDialog.svelte';
  import SheetsTab from './SheetsTab.svelte';
  import SummaryTab from './SummaryTab.svelte';
  import { tabsOf } from './tabs.ts';
  import TextDialog from './TextDialog.svelte';
  import ThreadsTab from './ThreadsTab.svelte';
  import VerdictTab from './VerdictTab.svelte';

  const { details }: { details: RecordingDetails } = $props();
  // The timeline writes `selection`, and the other tabs follow it.
  const view = urlState({ tab: z.string().optional(), selection: intervalField.optional() });
  let dialog = $state<'rename' | 'export'>();
  let annotated = $state.raw<TimeRange>();

  const id = $derived(details.id);
  const tabs = $derived(tabsOf(details));
  // A link need not name the timeline's tab if it holds the timeline's settings.
  const isAtTimeline = $derived(
    tabs[0].id === 'explanation' && Object.keys(settingFields).some((name) => name in router.address.fields),
  );
  const wanted = $derived(view.tab ?? (isAtTimeline ? 'timeline' : undefined));
  const tab = $derived((tabs.find((candidate) => candidate.id === wanted) ?? tabs[0]).id);
  const selection = $derived(
    view.selection && details.durationNs !== null ? timeRangeOf(fromField(view.selection)) : undefined,
  );
  const assembly = load(async () => (tab === 'assembly' ? import('./AssemblyTab.svelte') : undefined));
  const busy = $derived(details.state === 'recording');
  const whyFixed = $derived(whyNotChange(details));
  const whyNoNotes = $derived(whyNotAnnotate(details));

  async function remove(): Promise<void> {
    if (await deleteWithUndo(id, details.name)) router.go(libraryHref);
  }
</script>

<div class="toolbar">
  <a href={libraryHref}>Library</a>
  <span class="muted" aria-hidden="true">/</span>
  <h2 class="truncate" title={details.name}>{details.name}</h2>
  <IconButton icon="edit" label="Rename" refusal={whyFixed} onclick={() => (dialog = 'rename')} />
  <Badges info={details} />
  <span class="muted small spacer">
    {kindText(details)}{details.kind === 'range' ? `, ${resolutionText(details)}` : ''}
  </span>
  {#if busy && session.mayChange(details.owner)}<button
      class="primary"
      onclick={() => orToast(api.call(stopRecording, { id }))}
    >
      Stop recording
    </button>{/if}
  {#if details.run}<a class="button primary" href={labHref(id)}>Open in Kernels</a>{/if}
  <a class="button" href={compareHref(id)}>Compare</a>
  <button disabled={busy} onclick={() => (dialog = 'export')}>Export</button>
  <IconButton icon="download" label="Download the recording" disabled={busy} onclick={() => downloadFile(id)} />
  <IconButton icon="trash" label="Delete" refusal={whyFixed} onclick={remove} />
</div>
{#each details.warnings as warning, position (position)}<p class="notice warning small" role="status">
    {warning}
  </p>{/each}

<Tabs label="Views of the recording" {tabs} bind:selected={() => tab, (next) => (view.tab = next)}>
  {#if tab === 'timeline'}
    {#key busy}
      <Timeline
        source={id}
        tracks={(index) => openingSeries(index, details.watched)}
        name={details.name}
        notes={details.notes}
      >
        {#snippet selectionActions(range)}
          <button disabled={Boolean(whyNoNotes)} title={whyNoNotes} onclick={() => (annotated = range)}>
            Annotate
          </button>
          <button onclick={() => (view.tab = 'kernels')}>By kernel</button>
        {/snippet}
      </Timeline>
    {/key}
  {:else if tab === 'explanation'}
    <ExplanationTab
      {id}
      range={selection}
      measured={tabs.some((each) => each.id === 'verdict')}
      onclear={() => (view.selection = undefined)}
    />
  {:else if tab === 'kernels'}
    <KernelsTab {id} range={selection} onclear={() => (view.selection = undefined)} />
  {:else if tab === 'verdict'}
    <VerdictTab {id} range={selection} onclear={() => (view.selection = undefined)} />
  {:else if tab === 'assembly'}
    <Loaded task={assembly}>
      {#snippet children(code)}{#if code}<code.default {id} />{/if}{/snippet}
    </Loaded>
  {:else if tab === 'tables'}
    <SheetsTab {id} sheets={details.sheets} />
  {:else if tab === 'threads'}
    <ThreadsTab {id} />
  {:else if tab === 'notes'}
    <NotesTab {id} notes={details.notes} fixed={whyNoNotes} />
  {:else}
    <SummaryTab info={details} />
  {/if}
</Tabs>

{#if dialog === 'rename'}<RenameDialog info={details} onclose={() => (dialog = undefined)} />{/if}
{#if dialog === 'export'}<ExportDialog {details} {selection} onclose={() => (dialog = undefined)} />{/if}
{#if annotated}
  <TextDialog
    title="Annotate the selection"
    label="Note"
    maxlength={recordingLimits.noteCharacters}
    save={(text) => api.call(addNote, { id, ...annotated!, text })}
    onclose={() => (annotated = undefined)}
  />
{/if}

<style>
  h2 {
    max-width: max(30vw, 220px);
  }
  .spacer {
    min-width: 12ch;
  }
</style>
