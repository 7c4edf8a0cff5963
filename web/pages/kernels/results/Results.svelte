<script lang="ts">
  import * as z from 'zod';
  import { messageWithFix } from '../../../../shared/base/errors.ts';
  import { hasVerdict, threadFindingsOf } from '../../../../shared/kernels/result.ts';
  import { load } from '../../../core/task.svelte.ts';
  import { compareHref } from '../../../core/links.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import { session } from '../../../core/session.svelte.ts';
  import EmptyState from '../../../ui/EmptyState.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import Loaded from '../../../ui/Loaded.svelte';
  import Loading from '../../../ui/Loading.svelte';
  import Tabs from '../../../ui/Tabs.svelte';
  import RestoreButton from '../../../views/trash/RestoreButton.svelte';
  import { openRun } from '../actions.ts';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';
  import Counters from './Counters.svelte';
  import Details from './Details.svelte';
  import Headline from './Headline.svelte';
  import LiveLink from './LiveLink.svelte';
  import Outputs from './Outputs.svelte';
  import Tools from './Tools.svelte';
  import Welcome from './Welcome.svelte';

  const { links }: { links: SourceLinks } = $props();
  /** These show the last run. */
  const VIEWS = { verdict: 'Verdict', threads: 'Threads', details: 'Details', outputs: 'Outputs' };
  /** These compile or run the draft themselves. */
  const TOOLS = { sweep: 'Sweep', mix: 'Instruction mix', assembly: 'Assembly', generated: 'Generated source' };
  const TITLES = { ...VIEWS, ...TOOLS };
  type Tab = keyof typeof TITLES;
  const ids = Object.keys(TITLES) as Tab[];
  const view = urlState({ tab: z.enum(ids).default('threads'), launch: z.int().min(1).default(1) });

  const run = $derived(lab.run.value);
  /** Fetched while the first run goes on, which keeps it out of the first page load. */
  const threadCode = load(async () =>
    run || lab.run.running ? import('../../../views/threads/ThreadView.svelte') : undefined,
  );
  const verdictCode = load(async () => (run || lab.run.running ? import('./verdict-parts.ts') : undefined));
  const judged = $derived(run && hasVerdict(run) ? run : undefined);
  /** Each stays the same object when the verdict arrives, so the thread view keeps its analysis. */
  const table = $derived(run?.tables[view.launch - 1] ?? run?.tables[0]);
  const context = $derived(run?.context);
  const threadFindings = $derived(run && threadFindingsOf(run));
  const online = (line: number): void => links.reveal(line);
  const badges: Partial<Record<Tab, number>> = $derived({
    threads: threadFindings?.length,
    details: run?.notes.length,
  });
  const tabs = $derived(
    ids
      .filter((id) => id !== 'verdict' || run?.bottleneck || view.tab === id)
      .map((id) => ({ id, title: TITLES[id], badge: badges[id] || undefined })),
  );
</script>

{#snippet counters()}<Counters counters={run?.counters ?? []} />{/snippet}

<ErrorNotice error={lab.run.error ?? lab.opening.error}>
  <RestoreButton error={lab.opening.error} onrestored={openRun} />
</ErrorNotice>
{#if lab.opening.running}
  <Loading message="Opening the run" />
{:else if lab.draft.isEmpty && !run}
  <Welcome />
{:else}
  {#if run}<Headline {run} stale={!lab.isRunCurrent} />{/if}
  {#if judged && verdictCode.value}
    {const { BeforeAfter, VerdictStrip } = $derived(verdictCode.value)}
    {#if lab.applied?.run === judged.id}<BeforeAfter applied={lab.applied} run={judged} />{/if}
    <!-- With the slower evidence turned off, there may be nothing to say. -->
    {#if view.tab !== 'verdict' && (lab.isConcluding || judged.figures.units || judged.findings.some(({ speedup }) => speedup))}
      <VerdictStrip verdict={judged} {online} onopen={() => (view.tab = 'verdict')} />
    {/if}
  {/if}
  <Tabs label="Results" {tabs} bind:selected={view.tab}>
    {#snippet actions()}
      {#if view.tab === 'threads' && run && run.tables.length > 1}
        <select class="small" aria-label="Probed launch to show" bind:value={view.launch}>
          {#each run.tables.keys() as index (index)}<option value={index + 1}>
              {run.tables[index].stitched ? 'Round' : 'Launch'}
              {index + 1}
            </option>{/each}
        </select>
      {/if}
      {#if run}<LiveLink {run} />{/if}
      {#if lab.previousRun && run?.recording}
        <a class="small" title="Compare with the run before" href={compareHref(lab.previousRun, run.recording)}>
          Compare
        </a>
      {/if}
    {/snippet}
    {#if !session.isViewer}
      {#key lab.draft.id}<Tools tab={view.tab} {links} />{/key}
    {:else if view.tab in TOOLS}
      <EmptyState title="This takes the runner role" message={session.whyNot('compile or run kernels')} />
    {/if}
    {#if view.tab in VIEWS}
      {#if !run}
        {#if lab.run.running}<Loading message={lab.run.progress?.message || 'Starting'} />{:else}<Welcome />{/if}
      {:else if view.tab === 'verdict'}
        {#if judged}
          <Loaded task={verdictCode}>
            {#snippet children({ Limit })}<Limit run={judged} {online} />{/snippet}
          </Loaded>
        {:else}
          <EmptyState title="No verdict" message="An earlier release stored this run. Run it again for a verdict." />
        {/if}
      {:else if view.tab === 'details'}
        <Details {run} />
      {:else if view.tab === 'outputs'}
        <Outputs {run} />
      {:else if table}
        <Loaded task={threadCode}>
          {#snippet children({ default: ThreadView })}
            <ThreadView
              {table}
              {context}
              findings={threadFindings}
              onlines={(first, last) => links.reveal(first, last)}
              counters={run.counters?.length ? counters : undefined}
              oncosts={(costs) => (links.costs = costs)}
            />{/snippet}
        </Loaded>
      {:else}
        <EmptyState title="No thread records" message={run.threadsMissing && messageWithFix(run.threadsMissing)} />
      {/if}
    {/if}
  </Tabs>
{/if}

<style>
  select {
    min-height: 22px;
  }
</style>
