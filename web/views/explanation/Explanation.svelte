<!-- @component Where a traced program's time went: what to fix, then the figures behind that. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { getExplanation } from '../../../shared/api/explain.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { MAX_SEARCH_LENGTH } from '../../../shared/trace/search.ts';
  import { api } from '../../core/api.ts';
  import { loadInTurn } from './load-in-turn.svelte.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Findings from './Findings.svelte';
  import GpuTime from './GpuTime.svelte';
  import Steps from './Steps.svelte';
  import Totals from './Totals.svelte';

  interface Props {
    /** `live` or a recording's id. */
    source: string;
    range?: TimeRange;
    /** Whether the range moves on by itself. */
    follows?: boolean;
    /** Unset for a range as short as one event, of which a finding would say nothing. */
    judged?: boolean;
    /** Shows a range on the timeline. */
    onshow: (range: TimeRange) => void;
    onstep: (step: TimeRange) => void;
    /** Searches the timeline for a name. */
    onfind: (name: string) => void;
    /** What follows the findings and the GPUs' time. */
    children?: Snippet;
  }
  const { source, range, follows = false, judged = true, onshow, onstep, onfind, children: kernels }: Props = $props();
  const task = loadInTurn(
    () => ({ source, ...range }),
    () => follows,
    (input, signal) => api.call(getExplanation, input, { signal }),
  );
  const find = (name: string): void => onfind(name.slice(0, MAX_SEARCH_LENGTH));
</script>

<div class="explanation stack">
  <Loaded {task}>
    {#snippet children(explanation)}
      {#if range && explanation.sinceNs !== undefined}
        <p class="notice small">
          This range holds too many events to explain live, so these figures are for its last
          {formatDuration(range.endNs - explanation.sinceNs)}. Save it as a recording to explain all of it.
        </p>
      {/if}
      {#if explanation.gpuTime.length === 0}
        <p class="muted">No GPU had work at this time.</p>
      {:else if judged}
        <Findings findings={explanation.findings} {onshow} />
      {/if}
      {#each explanation.gpuTime as gpu, position (position)}<GpuTime {gpu} onfind={find} />{/each}
      {@render kernels?.()}
      {#if explanation.steps.length > 0}<Steps {explanation} onselect={onstep} />{/if}
      <Totals {explanation} onfind={find} />
    {/snippet}
  </Loaded>
</div>

<style>
  .explanation {
    gap: 12px;
  }
  .explanation > :global(section) {
    overflow-x: auto;
  }
  .explanation :global(:is(td, th):first-child) {
    padding-left: 0;
  }
  .explanation :global(:is(td, th):last-child) {
    padding-right: 0;
  }
</style>
