<!-- @component The editor's source beside what Intel's compiler makes of it, recompiled as the user types. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import * as z from 'zod';
  import { getCatalogue, getStalls } from '../../../../shared/api/metrics.ts';
  import type { StallTable } from '../../../../shared/counters/stalls.ts';
  import { listIsaTargets } from '../../../../shared/api/mix.ts';
  import { STALL_ROWS, placeStalls } from '../../../../shared/kernels/isa/measured.ts';
  import { memoryRemarks } from '../../../../shared/kernels/isa/remarks.ts';
  import type { Launch, Program } from '../../../../shared/kernels/launch.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import { STALL_SOURCE } from '../../../../shared/counters/catalogue.ts';
  import { api } from '../../../core/api.ts';
  import { devices } from '../../../core/state.ts';
  import { Task, load } from '../../../core/task.svelte.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import CodePair from './CodePair.svelte';
  import { Compilation, type Version } from './compilation.svelte.ts';
  import { sameLineIn } from './lines.ts';
  import Measured from './Measured.svelte';
  import Summary from './Summary.svelte';

  interface Props {
    program: Program;
    launch?: Launch;
    run?: RunResult;
    /** The UUID of the device that kernels run on. */
    device?: string;
    active: boolean;
    selectedLine: number | null;
  }
  let { program, launch, run, device: uuid, active, selectedLine = $bindable() }: Props = $props();

  const view = urlState({ target: z.string().default(''), against: z.string().default('') });
  const [current, other] = [new Compilation(), new Compilation()];
  const stalls = new Task<StallTable>();
  let pinned = $state.raw<Version>();

  const targets = load(async () => (active ? (await api.call(listIsaTargets, {})).targets : []));
  const device = $derived(
    devices().find((one) => one.uuid === (uuid ?? run?.device.uuid) && one.kind === 'level-zero'),
  );
  /** The device's UUID, once it is known to sample stalls. */
  const sampler = load(async (signal) => {
    if (!device || device.unavailable.counters) return undefined;
    const { uuid } = device;
    const { groups } = await api.call(getCatalogue, { device: uuid }, { signal });
    return groups.some(({ source }) => source === STALL_SOURCE) ? uuid : undefined;
  });
  /** Until one is picked, the server compiles for the device. */
  const target = $derived(view.target || (current.version?.target ?? ''));
  /** An older version goes on the left, and another target on the right. */
  const shown = $derived(
    [pinned, current.version, view.against ? other.version : undefined].filter((one) => one !== undefined),
  );
  const samples = $derived(
    stalls.value && current.version && placeStalls(current.version.kernel.instructions, stalls.value),
  );

  $effect(() => {
    const gpu = view.target ? { target: view.target } : { device: uuid };
    if (active) return current.follow({ ...program, kernel: launch?.kernel, ...gpu });
    return undefined;
  });
  $effect(() => {
    if (active && view.against) return other.follow({ ...program, kernel: launch?.kernel, target: view.against });
    return undefined;
  });
  $effect(() => {
    void [run, sampler.value];
    if (active) untrack(readStalls);
  });

  function readStalls(): void {
    const { value: uuid } = sampler;
    stalls.value = undefined;
    if (uuid) void stalls.run((signal) => api.call(getStalls, { device: uuid, limit: STALL_ROWS }, { signal }));
    else stalls.cancel();
  }

  function togglePin(): void {
    pinned = pinned ? undefined : current.version;
    view.against = '';
  }

  const carry = (line: number | null, from: Version, to: Version): number | null =>
    line === null ? null : sameLineIn(to.source, from.source, line);
</script>

{#snippet options()}
  {#each targets.value ?? [] as { name, product } (name)}
    <option value={name}>{name}{product ? ` (${product})` : ''}</option>
  {/each}
{/snippet}

<div class="toolbar">
  <label class="row">
    Target
    <select bind:value={() => target, (name) => (view.target = name)}>
      {#if !targets.value?.some(({ name }) => name === target)}<option value={target}>{target}</option>{/if}
      {@render options()}
    </select>
  </label>
  <label class="row">
    Compare with
    <select bind:value={view.against} disabled={pinned !== undefined}>
      <option value="">nothing</option>
      {@render options()}
    </select>
  </label>
  <button
    type="button"
    aria-pressed={pinned !== undefined}
    disabled={!current.version}
    title="Keep this code on screen, to compare it with your next edits"
    onclick={togglePin}
  >
    {pinned ? 'Unpin' : 'Pin this version'}
  </button>
  {#if current.task.running || other.task.running}<JobProgress progress={{ message: 'Compiling' }} />{/if}
</div>
<ErrorNotice error={targets.error ?? current.task.error ?? (view.against ? other.task.error : undefined)} />

{#if current.version}
  {const now = $derived(current.version)}
  {#each current.task.value?.notes ?? [] as message (message)}<ErrorNotice error={{ message }} tone="warning" />{/each}
  <Summary kernels={shown.map(({ kernel }) => kernel)} />
  {#each memoryRemarks(now.kernel) as { kind, message, line } (kind)}
    <p class="remark small">
      {message}
      {#if line !== undefined}<button type="button" onclick={() => (selectedLine = line)}>Show line {line}</button>{/if}
    </p>
  {/each}
  <div class="pairs">
    {#each shown as version, index (index)}
      {const age = $derived(pinned ? ['Pinned, ', 'Now, '][index] : '')}
      <CodePair
        title={shown.length > 1 ? age + version.target : undefined}
        source={version.source}
        kernel={version.kernel}
        line={carry(selectedLine, now, version)}
        onselect={(line) => (selectedLine = carry(line, version, now))}
        stalls={version === now && samples && stalls.value ? { reasons: stalls.value.reasons, samples } : undefined}
      />
    {/each}
  </div>
  {#if device}
    <Measured {device} {launch} {run} stalls={stalls.value} placed={samples !== undefined} onrefresh={readStalls} />
  {/if}
{/if}

<style>
  select {
    max-width: 180px;
  }
  .remark {
    flex: none;
    padding: 4px 12px;
    border-bottom: 1px solid var(--border);
    box-shadow: inset 3px 0 var(--warning);
  }
  .pairs {
    display: flex;
    flex: 1;
    gap: 1px;
    min-height: 160px;
    background: var(--border-strong);
  }
</style>
