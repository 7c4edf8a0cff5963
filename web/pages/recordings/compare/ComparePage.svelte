<script lang="ts">
  import * as z from 'zod';
  import { compareRecordings } from '../../../../shared/api/compare.ts';
  import { listRecordings } from '../../../../shared/api/recordings.ts';
  import { DEFAULT_THRESHOLD } from '../../../../shared/compare/comparison.ts';
  import { markdownReport } from '../../../../shared/compare/reports.ts';
  import { api } from '../../../core/api.ts';
  import { load } from '../../../core/task.svelte.ts';
  import { libraryHref } from '../../../core/links.ts';
  import { router, urlState } from '../../../core/router.svelte.ts';
  import { formatMoment } from '../../../ui/dates.ts';
  import EmptyState from '../../../ui/EmptyState.svelte';
  import { copyText } from '../../../ui/files.ts';
  import IconButton from '../../../ui/IconButton.svelte';
  import Loaded from '../../../ui/Loaded.svelte';
  import ComparisonView from './ComparisonView.svelte';

  const SIDES = [
    ['base', 'Base'],
    ['candidate', 'New'],
  ] as const;

  const view = urlState({
    base: z.string().default(''),
    candidate: z.string().default(''),
    /** In percent. */
    threshold: z
      .number()
      .min(0)
      .default(DEFAULT_THRESHOLD * 100),
  });
  const list = load((signal) => api.call(listRecordings, {}, { signal }));
  const compared = load(async (signal) => {
    const ids = { base: view.base, candidate: view.candidate };
    if (!ids.base || !ids.candidate) return undefined;
    return {
      ids,
      comparison: await api.call(compareRecordings, { ...ids, threshold: view.threshold / 100 }, { signal }),
    };
  });

  const recordings = $derived(list.value?.recordings ?? []);
  const isRun = (id: string): boolean => recordings.some((info) => info.id === id && info.run);

  function swap(): void {
    [view.base, view.candidate] = [view.candidate, view.base];
  }

  function copyReport(): void {
    void copyText(
      `${markdownReport(compared.value!.comparison)}\n[Open in zescope](<${router.link}>)\n`,
      'Copied as Markdown.',
    );
  }
</script>

<div class="toolbar">
  <a href={libraryHref}>Library</a>
  <span class="muted" aria-hidden="true">/</span>
  <h2>Compare</h2>
  {#each SIDES as [side, title] (side)}
    <label>
      {title}
      <select bind:value={view[side]}>
        <option value="" disabled>Choose a recording</option>
        {#each recordings as { id, name, createdMs } (id)}<option value={id}>
            {name} · {formatMoment(createdMs)}
          </option>{/each}
      </select>
    </label>
  {/each}
  <button onclick={swap}>Swap</button>
  <label>
    Threshold
    <input
      type="number"
      min="0"
      step="any"
      value={view.threshold}
      onchange={({ currentTarget }) => (view.threshold = currentTarget.valueAsNumber)}
    /> %
  </label>
  <span class="spacer"></span>
  <IconButton icon="copy" label="Copy as Markdown" disabled={!compared.value} onclick={copyReport} />
</div>

{#if view.base && view.candidate}
  <Loaded task={compared}>
    {#snippet children(found)}
      {#if found}<ComparisonView {...found} ofRuns={isRun(found.ids.base) && isRun(found.ids.candidate)} />{/if}
    {/snippet}
  </Loaded>
{:else}
  <EmptyState
    title="Choose two recordings"
    message="Two kernel runs give the most: times, threads, regions, instruction mix and source."
  />
{/if}

<style>
  select {
    width: max(27vw, 200px);
  }
  input {
    width: 60px;
  }
</style>
