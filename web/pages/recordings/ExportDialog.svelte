<script lang="ts">
  import { exportExtensions, exportRecording, type ExportOptions } from '../../../shared/api/recordings.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import type { RecordingDetails } from '../../../shared/recordings/recording.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { Task } from '../../core/task.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import { download } from '../../ui/files.ts';
  import JobProgress from '../../ui/JobProgress.svelte';

  const { details, selection, onclose }: { details: RecordingDetails; selection?: TimeRange; onclose: () => void } =
    $props();

  const FORMATS = [
    { id: 'csv', title: 'CSV', use: 'for spreadsheets and scripts' },
    { id: 'parquet', title: 'Parquet', use: 'the same table, far smaller' },
    { id: 'chrome', title: 'Chrome trace', use: 'for Perfetto' },
  ] as const;
  let format = $state<ExportOptions['format']>('csv');
  let part = $state<ExportOptions['part']>('threads');
  let onlySelection = $state(true);
  const exporting = new Task<Blob>();
  const choosesPart = $derived(details.hasThreads && details.sheets.length > 0 && format !== 'chrome');

  async function save(): Promise<void> {
    const fields = { id: details.id, format, part: choosesPart ? part : undefined, ...(onlySelection && selection) };
    const blob = await exporting.run(async (signal) =>
      (await api.fetch(api.url(exportRecording, fields), { signal })).blob(),
    );
    if (!blob) return;
    download(blob, details.name + exportExtensions[format]);
    onclose();
  }

  $effect(() => () => exporting.cancel());
</script>

<Dialog open title="Export" {onclose}>
  <fieldset class="stack">
    <legend class="visually-hidden">Format</legend>
    {#each FORMATS as { id, title, use } (id)}
      <label><input type="radio" value={id} bind:group={format} /> {title} <span class="muted">{use}</span></label>
    {/each}
  </fieldset>
  {#if choosesPart}
    <label>
      Holding
      <select bind:value={part}>
        <option value="threads">the thread table</option>
        <option value="values">the times and counters</option>
      </select>
    </label>
  {/if}
  {#if selection}
    <label>
      <input type="checkbox" bind:checked={onlySelection} />
      Only the selected {formatDuration(selection.endNs - selection.startNs)}
    </label>
  {/if}
  <p class="muted small">For a PNG, use the picture button of the view itself.</p>
  <ErrorNotice error={exporting.error} />
  {#if exporting.running}<JobProgress progress={{ message: 'Exporting' }} oncancel={() => exporting.cancel()} />{/if}
  {#snippet actions()}
    <button class="primary" disabled={exporting.running} onclick={save}>Export</button>
  {/snippet}
</Dialog>
