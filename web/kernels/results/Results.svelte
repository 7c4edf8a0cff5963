<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import * as z from 'zod';
  import { href, urlState } from '../../shell/router.svelte.ts';
  import ThreadView from '../../threads/ThreadView.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { differs } from '../draft/content.ts';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';
  import Counters from './Counters.svelte';
  import Details from './Details.svelte';
  import Generated from './Generated.svelte';
  import Headline from './Headline.svelte';
  import Outputs from './Outputs.svelte';
  import Sweep from './Sweep.svelte';
  import Welcome from './Welcome.svelte';

  const { links }: { links: SourceLinks } = $props();
  const TITLES = {
    threads: 'Threads',
    details: 'Details',
    outputs: 'Outputs',
    sweep: 'Sweep',
    mix: 'Instruction mix',
    assembly: 'Assembly',
    generated: 'Generated source',
  };
  type Tab = keyof typeof TITLES;
  const ids = Object.keys(TITLES) as Tab[];
  const view = urlState({ tab: z.enum(ids).default('threads'), launch: z.int().min(1).default(1) });

  const run = $derived(lab.run.value);
  const badges: Partial<Record<Tab, number>> = $derived({ threads: run?.findings.length, details: run?.notes.length });
  const tabs = $derived(ids.map((id) => ({ id, title: TITLES[id], badge: badges[id] || undefined })));
  const subject = $derived({ launch: lab.signature && lab.launch, run, device: lab.device?.uuid });

  /** The heavier tabs load when first shown, and then stay to keep their results. */
  const opened = new SvelteSet<Tab>();
  $effect(() => void opened.add(view.tab));
</script>

{#snippet counters()}<Counters counters={run?.counters ?? []} />{/snippet}

<ErrorNotice error={lab.run.error ?? lab.opening.error} />
{#if lab.opening.running}
  <Loading message="Opening the run" />
{:else if lab.draft.isEmpty && !run}
  <Welcome />
{:else}
  {#if run}<Headline {run} stale={differs(run.launch, lab.launch)} />{/if}
  <Tabs label="Results" {tabs} bind:selected={view.tab}>
    {#snippet actions()}
      {#if view.tab === 'threads' && run && run.tables.length > 1}
        <select class="small" aria-label="Probed launch to show" bind:value={view.launch}>
          {#each run.tables.keys() as index (index)}<option value={index + 1}>Launch {index + 1}</option>{/each}
        </select>
      {/if}
      {#if lab.previousRun && run?.recording}
        <a
          class="small"
          title="Compare with the run before"
          href={href(['recordings', 'compare'], { base: lab.previousRun, candidate: run.recording })}
        >
          Compare
        </a>
      {/if}
    {/snippet}
    <div class="tab" hidden={view.tab !== 'sweep'}>
      {#key lab.draft.id}<Sweep />{/key}
    </div>
    {#key lab.draft.id}
      {#if opened.has('mix')}
        <div class="tab" hidden={view.tab !== 'mix'}>
          {#await import('../../mix/MixTab.svelte') then { default: MixTab }}
            <MixTab
              {...subject}
              active={view.tab === 'mix'}
              bind:selectedLine={links.line}
              onheat={(heat) => (links.heat = heat)}
              onmarks={(marks) => (links.marks = marks)}
              onreveal={(line) => links.reveal(line)}
            />
          {/await}
        </div>
      {/if}
      {#if opened.has('assembly')}
        <div class="tab" hidden={view.tab !== 'assembly'}>
          {#await import('../../isa/IsaTab.svelte') then { default: IsaTab }}
            <IsaTab
              {...subject}
              program={lab.draft.program}
              active={view.tab === 'assembly'}
              bind:selectedLine={links.line}
            />
          {/await}
        </div>
      {/if}
    {/key}
    {#if view.tab === 'generated'}
      <Generated />
    {:else if view.tab === 'threads' || view.tab === 'details' || view.tab === 'outputs'}
      {#if !run}
        {#if lab.run.running}<Loading message="Running" />{:else}<Welcome />{/if}
      {:else if view.tab === 'details'}
        <Details {run} />
      {:else if view.tab === 'outputs'}
        <Outputs {run} />
      {:else if run.tables.length > 0}
        <ThreadView
          table={run.tables[view.launch - 1] ?? run.tables[0]}
          context={run.context}
          findings={run.findings}
          onlines={(first, last) => links.reveal(first, last)}
          counters={run.counters?.length ? counters : undefined}
          oncosts={(costs) => (links.costs = costs)}
        />
      {:else}
        <EmptyState
          title="No thread records"
          message={[run.threadsMissing?.message, run.threadsMissing?.fix].filter(Boolean).join(' ')}
        />
      {/if}
    {/if}
  </Tabs>
{/if}

<style>
  select {
    min-height: 22px;
  }
  .tab {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
