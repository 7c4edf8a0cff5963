<script lang="ts">
  import type { SweepPoint } from '../../../../shared/kernels/result.ts';
  import { plural } from '../../../../shared/base/units.ts';
  import EmptyState from '../../../ui/EmptyState.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import { runDraft } from '../actions.ts';
  import { sizesText } from '../draft/content.ts';
  import { lab } from '../lab.svelte.ts';
  import { parseDefines, parseLocals, pointName, usualLocals } from './sweep-axes.ts';
  import SweepTable from './SweepTable.svelte';

  const { sweep } = lab;
  const content = $derived(lab.draft.content);
  /** A local size that is required, or that follows a define, is not free to vary. */
  const offeredLocals = $derived(
    lab.signature?.requiredLocal || /[a-z]/i.test(sizesText(content.local))
      ? ''
      : usualLocals(lab.signature?.dimensions ?? 1),
  );
  const form = $derived(lab.sweepForm);
  const localsText = $derived(form.locals ?? offeredLocals);
  const shown = $derived(lab.sweepOfKernel);

  const names = $derived(Object.keys(content.defines).filter((name) => !name.includes('(')));
  const locals = $derived(parseLocals(localsText));
  const defines = $derived(parseDefines(Object.fromEntries(names.map((name) => [name, form.values[name] ?? '']))));
  const count = $derived(Object.values(defines).reduce((product, { length }) => product * length, locals.length || 1));
  const best = $derived(shown?.points.find(({ time, outputs }) => time && outputs?.verdict !== 'different'));

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void lab.startSweep({ locals, defines });
  }

  function use(point: SweepPoint): void {
    lab.applyPoint(point);
    void runDraft();
  }
</script>

<form class="toolbar" {onsubmit}>
  <label>
    Local sizes <input
      class="mono"
      size="26"
      placeholder="as in the launch"
      bind:value={() => localsText, (text) => (form.locals = text)}
    />
  </label>
  {#each names as name (name)}
    <label>
      Values of {name}
      <input class="mono" size="12" placeholder={String(content.defines[name])} bind:value={form.values[name]} />
    </label>
  {/each}
  <span class="spacer"></span>
  {#if sweep.running}
    <JobProgress progress={sweep.progress} oncancel={() => sweep.cancel()} />
  {:else}
    <button class="primary" disabled={!lab.signature}>Sweep {plural(count, 'launch', 'launches')}</button>
  {/if}
</form>
<ErrorNotice error={sweep.error} />
{#if shown}
  <p class="toolbar" role="status">
    <ProvenanceBadge provenance={shown.provenance} />
    {#if !lab.isSweepCurrent}
      <span class="badge warning">edited since</span>
      The source, the launch or the device has changed. Sweep again to choose from the results.
    {:else if best?.baseline && shown.points.length > 1 && shown.points.every(({ baseline, error }) => baseline || error)}
      Only the baseline ran. Each other row says why it failed.
    {:else if best?.baseline}
      Nothing with the same output was faster than the baseline.
    {:else if best}
      <span class="spacer">
        The fastest with the same output is <strong>{pointName(best)}</strong>{#if best.speedup}, at {best.speedup.toFixed(
            2,
          )}× the speed{/if}.
      </span>
      <button onclick={() => use(best)}>Use it and run</button>
    {:else}
      No launch ran.
    {/if}
  </p>
  <SweepTable points={shown.points} onuse={lab.isSweepCurrent ? use : undefined} />
  {#each shown.notes as message (message)}<ErrorNotice error={{ message }} tone="warning" />{/each}
{:else if !sweep.error}
  <EmptyState
    title="Find a better launch"
    message="Separate the values with spaces. Every local size is timed with every value of each `-D` define, and its output is checked against that of the launch as it is."
  />
{/if}
