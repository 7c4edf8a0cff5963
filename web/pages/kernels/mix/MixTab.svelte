<!-- @component The instruction mix of the editor's launch, counted when the tab is shown. It feeds the editor's gutter. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import * as z from 'zod';
  import { modelMix } from '../../../../shared/api/mix.ts';
  import type { Launch } from '../../../../shared/kernels/launch.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import { subGroupWidths, type MixFinding, type MixResult } from '../../../../shared/kernels/mix/result.ts';
  import { api } from '../../../core/api.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import { differs } from '../draft/content.ts';
  import type { Heat, Mark } from '../editor/annotations.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import FindingList from '../../../views/threads/FindingList.svelte';
  import EmptyState from '../../../ui/EmptyState.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import Loading from '../../../ui/Loading.svelte';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import Segmented from '../../../ui/Segmented.svelte';
  import AccessTable from './AccessTable.svelte';
  import LineTable from './LineTable.svelte';
  import { heatMeasures, heatOf, type HeatName } from './measures.ts';
  import Overview from './Overview.svelte';
  import RooflinePanel from './RooflinePanel.svelte';
  import StatTable from './StatTable.svelte';

  interface Props {
    launch?: Launch;
    run?: RunResult;
    /** The UUID of the device that kernels run on. */
    device?: string;
    active: boolean;
    selectedLine: number | null;
    onheat: (heat: Heat[]) => void;
    onmarks: (marks: Mark[]) => void;
    onreveal?: (line: number) => void;
  }
  let { launch, run, device, active, selectedLine = $bindable(), onheat, onmarks, onreveal }: Props = $props();

  /** The width that the kernel requires, or is compiled for. */
  const AUTOMATIC = 0;
  const PANELS = [
    ['lines', 'By line'],
    ['accesses', 'Accesses'],
    ['statistics', 'Statistics'],
    ['roofline', 'Roofline'],
  ] as const;
  const view = urlState({
    lanes: z.literal([AUTOMATIC, ...subGroupWidths]).default(AUTOMATIC),
    optimize: z.boolean().default(false),
    heat: z.enum(Object.keys(heatMeasures) as HeatName[]).default('issued'),
    mix: z.enum(PANELS.map(([panel]) => panel)).default('lines'),
  });
  const task = new Task<MixResult>();
  let shown = $state.raw<{ mix: MixResult; launch: Launch; lanes: number; device?: string }>();
  let opened = $state.raw<MixFinding>();

  const textOf = ({ files, source }: Launch): string => files[source];
  const hasKernel = $derived(launch?.kernel !== undefined);
  const isStale = $derived(!shown || !launch || differs(launch, shown.launch));
  /** The gutter has no room to say that its figures are old. */
  const annotating = $derived(isStale ? undefined : shown?.mix);

  async function count(): Promise<void> {
    const { lanes, optimize } = view;
    const request = launch && { launch, width: lanes === AUTOMATIC ? undefined : lanes, device, optimize };
    const mix = request && (await task.runJob(() => api.call(modelMix, request)));
    if (mix) shown = { mix, launch: request.launch, lanes, device: request.device };
  }

  function select(line: number | null): void {
    selectedLine = line;
    if (line !== null) onreveal?.(line);
  }

  // Typing does not start it, since it takes seconds. Showing the tab, a new run or a new setting does.
  $effect(() => {
    const { lanes, optimize } = view;
    void run;
    if (!active || !hasKernel) return;
    untrack(() =>
      isStale || lanes !== shown?.lanes || device !== shown.device || optimize !== shown.mix.optimized
        ? count()
        : task.cancel(),
    );
  });
  $effect(() => onheat(annotating ? heatOf(annotating, heatMeasures[view.heat]) : []));
  $effect(() => {
    const findings = annotating?.findings ?? [];
    onmarks(findings.flatMap(({ lines, severity, message }) => lines.map((line) => ({ line, severity, message }))));
  });
  $effect(() => () => task.cancel());
</script>

<div class="toolbar">
  <Segmented label="View" options={PANELS} bind:value={view.mix} />
  <label class="row">
    Lanes
    <select bind:value={view.lanes}>
      <option value={AUTOMATIC}>Auto{shown?.lanes === AUTOMATIC ? ` (${shown.mix.width})` : ''}</option>
      {#each subGroupWidths as width (width)}<option value={width}>{width}</option>{/each}
    </select>
  </label>
  <label class="row">
    Gutter
    <select bind:value={view.heat}>
      {#each Object.entries(heatMeasures) as [name, { title }] (name)}<option value={name}>{title}</option>{/each}
    </select>
  </label>
  <label class="row" title="Count after the compiler’s optimizer, not as written">
    <input type="checkbox" bind:checked={view.optimize} /> Optimize
  </label>
  <span class="spacer"></span>
  {#if task.running}
    <JobProgress progress={task.progress} oncancel={() => task.cancel()} />
  {:else}
    <button type="button" class={{ primary: isStale }} disabled={!launch} onclick={count}>
      {shown ? 'Count again' : 'Count'}
    </button>
  {/if}
</div>
<ErrorNotice error={task.error} />

{#if shown}
  {const { mix } = $derived(shown)}
  <p class="about small muted">
    <ProvenanceBadge provenance={mix.provenance} />
    {#if isStale}<span class="badge warning">edited since</span>{/if}
    At the compiler’s IR level, {mix.optimized ? 'after optimization' : 'as written'}. {mix.notes.join(' ')}
  </p>
  <Overview stats={mix.stats} />
  {#if mix.findings.length > 0}
    <FindingList
      findings={mix.findings}
      isOpen={(finding) => finding === opened}
      onselect={(finding) => {
        opened = finding === opened ? undefined : (finding as MixFinding);
        if (opened) select(opened.line);
      }}
    />
  {/if}
  <div class="panel">
    {#if view.mix === 'lines'}
      <LineTable lines={mix.lines} source={textOf(shown.launch)} selected={selectedLine} onselect={select} />
    {:else if view.mix === 'accesses'}
      <AccessTable accesses={mix.accesses} selected={selectedLine} onselect={select} />
    {:else if view.mix === 'statistics'}
      <StatTable stats={mix.stats} />
    {/if}
    <div hidden={view.mix !== 'roofline'}>
      {#key shown}<RooflinePanel launch={shown.launch} stats={mix.stats} {device} />{/key}
    </div>
  </div>
{:else if task.running}
  <Loading message="Interpreting the kernel" />
{:else if !task.error}
  <EmptyState
    title="What each line executes"
    message={launch
      ? 'Count interprets the launch, and adds up its instructions.'
      : 'It can be counted once the source builds.'}
  />
{/if}

<style>
  .about {
    flex: none;
    padding: 6px 12px 0;
  }
  .panel {
    flex: 1;
    min-height: 140px;
    overflow: auto;
    background: var(--surface);
  }
  .panel :global(.number) {
    padding-left: 2px;
  }
</style>
