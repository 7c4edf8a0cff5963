<script lang="ts">
  import { devices } from '../../core/state.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import FileButton from '../../ui/FileButton.svelte';
  import Icon from '../../ui/Icon.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import JobProgress from '../../ui/JobProgress.svelte';
  import { runDraft, saveLaunchFile, upload } from './actions.ts';
  import CountersDialog from './CountersDialog.svelte';
  import { lab } from './lab.svelte.ts';
  import MeasureDialog from './MeasureDialog.svelte';
  import OpenDialog from './OpenDialog.svelte';

  let { showSource = $bindable() }: { showSource: boolean } = $props();
  let dialog = $state<'open' | 'measure' | 'counters'>();
  const onclose = (): void => (dialog = undefined);
  const canRun = $derived(!lab.draft.isEmpty && lab.device !== undefined && !session.isViewer);

  useCommands('Kernels', [
    { title: 'Run the kernel', keys: ['Mod+Enter'], enabled: () => canRun, run: runDraft },
    { title: 'Cancel the run', enabled: () => lab.run.running, run: () => lab.cancelRun() },
    { title: 'Open an example or a draft', keys: ['Mod+O'], run: () => (dialog = 'open') },
    { title: 'Save the launch file', keys: ['Mod+S'], enabled: () => !lab.draft.isEmpty, run: saveLaunchFile },
    { title: 'Show or hide the source', keys: ['Mod+B'], run: () => (showSource = !showSource) },
  ]);
</script>

<div class="toolbar">
  <IconButton
    icon="sidebar"
    label="Show the source"
    aria-pressed={showSource}
    onclick={() => (showSource = !showSource)}
  />
  <button onclick={() => (dialog = 'open')}>Open</button>
  <FileButton multiple onfiles={upload}><Icon name="upload" />Upload</FileButton>
  <button disabled={lab.draft.isEmpty} onclick={saveLaunchFile}><Icon name="download" />Save launch</button>
  <div class="progress">
    {#if lab.run.running}<JobProgress progress={lab.run.progress} oncancel={() => lab.cancelRun()} />{/if}
  </div>
  <select aria-label="Device" bind:value={() => lab.device?.uuid, (uuid) => lab.chooseDevice(uuid)}>
    {#each devices() as { uuid, index, kind, name, unavailable } (uuid)}
      <option value={uuid} disabled={unavailable.kernels !== undefined} title={unavailable.kernels?.message}>
        {index}: {kind === 'cpu' ? 'CPU, ' : ''}{name}{unavailable.kernels ? ' (runs no kernels)' : ''}
      </option>
    {/each}
  </select>
  <button disabled={!lab.device} onclick={() => (dialog = 'counters')}>
    Counters{#if lab.settings.events.length > 0}<span class="badge accent">{lab.settings.events.length}</span>{/if}
  </button>
  <button disabled={!lab.device} onclick={() => (dialog = 'measure')}>
    <Icon name="sliders" />Measure{#if lab.settings.pinMHz}<span class="badge accent">
        {lab.settings.pinMHz} MHz
      </span>{/if}
  </button>
  <button
    class="primary"
    disabled={!canRun || (lab.run.running && !lab.isConcluding)}
    title={session.whyNot('run kernels') ?? 'Ctrl+Enter'}
    onclick={runDraft}
  >
    <Icon name="play" size={13} />Run
  </button>
</div>

{#if dialog === 'open'}<OpenDialog {onclose} />{/if}
{#if dialog === 'measure' && lab.device}<MeasureDialog device={lab.device} {onclose} />{/if}

{#if dialog === 'counters' && lab.device}<CountersDialog device={lab.device} {onclose} />{/if}

<style>
  .progress {
    display: grid;
    flex: 1;
    justify-content: end;
    min-width: 0;
  }
  select {
    max-width: 280px;
  }
</style>
