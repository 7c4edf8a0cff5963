<!-- @component The compiler's messages, and the fields and choices that may fix them. -->
<script lang="ts">
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import FileButton from '../../../ui/FileButton.svelte';
  import Prose from '../../../ui/Prose.svelte';
  import { orToast } from '../../../ui/toasts.svelte.ts';
  import { upload } from '../actions.ts';
  import { dataNamedIn, readText } from '../draft/uploads.ts';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';

  const { links }: { links: SourceLinks } = $props();
  const { draft } = lab;
  const absentFiles = $derived([
    ...(draft.content.source in draft.content.files || draft.content.binary ? [] : [draft.content.source]),
    ...dataNamedIn(draft.content).filter((name) => !(name in draft.data)),
  ]);
  const suggestions = $derived(
    lab.suggestions.filter((one) => one.kind !== 'define' || !(one.name in draft.content.defines)),
  );

  function define(name: string, value: string): void {
    if (value.trim() !== '') draft.content.defines[name] = value.trim();
  }

  async function addHeader(name: string, [file]: File[]): Promise<void> {
    draft.content.files[name] = await readText(file);
  }
</script>

<section class="small" aria-label="Problems">
  <ErrorNotice error={lab.inspection.error} onretry={() => lab.inspect()} />
  {#if draft.unsaved}
    <p class="notice warning" role="alert">
      The browser has no room to keep this draft. Save the launch file before you leave.
    </p>
  {/if}
  {#each absentFiles as name (name)}
    <div class="fix row">
      <span class="spacer">This launch needs <code>{name}</code>.</span>
      <FileButton onfiles={upload}>Add {name}</FileButton>
    </div>
  {/each}
  {#each suggestions as suggestion (JSON.stringify(suggestion))}
    <div class="fix row">
      <span class="spacer"><Prose text={suggestion.message} /></span>
      {#if suggestion.kind === 'define'}
        <label>
          <code>-D {suggestion.name} =</code>
          <input
            class="mono"
            size="8"
            aria-label="Value of {suggestion.name}"
            onchange={({ currentTarget }) => define(suggestion.name, currentTarget.value)}
          />
        </label>
      {:else if suggestion.kind === 'header'}
        <FileButton onfiles={(files) => orToast(addHeader(suggestion.name, files))}>Add {suggestion.name}</FileButton>
        <button onclick={() => draft.addFile(suggestion.name)}>Paste it</button>
      {:else}
        {#each suggestion.names as name (name)}
          <button onclick={() => define(name, '1')}>Define {name}</button>
        {/each}
      {/if}
    </div>
  {/each}
  {#each lab.diagnostics as { severity, file, line, message, count }, index (index)}
    <p class="message">
      <span class="badge {severity === 'error' ? 'danger' : 'warning'}">{severity}</span>
      {#if file && line}<button class="link" onclick={() => links.reveal(line, line, file)}>{file}:{line}</button>{/if}
      {message}
      {#if count > 1}<span class="muted">({count} times)</span>{/if}
    </p>
  {/each}
</section>

<style>
  section {
    flex: none;
    max-height: 32%;
    overflow: auto;
  }
  .fix,
  .message {
    padding: 4px 10px;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .fix {
    flex-wrap: wrap;
    background: var(--accent-soft);
  }
  .spacer {
    min-width: 140px;
  }
</style>
