<script lang="ts">
  import { untrack } from 'svelte';
  import * as z from 'zod';
  import { urlState } from '../../core/router.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import Splitter from '../../ui/Splitter.svelte';
  import { openRun, resumeJobs } from './actions.ts';
  import SourcePane from './form/SourcePane.svelte';
  import { lab } from './lab.svelte.ts';
  import Results from './results/Results.svelte';
  import { SourceLinks } from './source-links.svelte.ts';
  import Toolbar from './Toolbar.svelte';

  const TYPING_PAUSE_MS = 400;
  const { draft } = lab;
  const links = $derived.by(() => {
    void draft.id;
    return new SourceLinks();
  });
  const view = urlState({ run: z.string().optional() });
  let showSource = $state(true);
  let sourcePercent = $state(36);

  void resumeJobs();
  $effect(() => lab.save());
  $effect(() => {
    const [wanted, shown] = [view.run, untrack(() => lab.run.value?.recording)];
    if (wanted === undefined) view.run = shown;
    else if (wanted !== shown) untrack(() => openRun(wanted));
  });
  $effect(() => {
    void [draft.program, lab.device];
    if (draft.isEmpty || !session.mayActAs('runner')) return undefined;
    const timer = setTimeout(() => lab.inspect(), lab.inspection.value ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (links.revealed) showSource = true;
  });
</script>

<svelte:window onbeforeunload={(event) => draft.unsaved && event.preventDefault()} />

<Toolbar bind:showSource />
{#if session.isViewer}
  <p class="notice small">
    As a viewer you can read kernels and open recorded runs. To run one, ask an admin for the runner role.
  </p>
{/if}
<div class="panes">
  <section class="source" aria-label="Source" hidden={!showSource} style:width="{sourcePercent}%">
    <SourcePane {links} />
  </section>
  {#if showSource}<Splitter label="Width of the source" pane="left" bind:percent={sourcePercent} />{/if}
  <section class="results" aria-label="Results"><Results {links} /></section>
</div>

<style>
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
    background: var(--surface);
  }
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  .results {
    flex: 1;
  }
</style>
