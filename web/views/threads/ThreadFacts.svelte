<!-- @component The table's headline figures, and how far its time axis can be trusted. -->
<script lang="ts">
  import type { Alignment } from '../../../shared/threads/align.ts';
  import type { Headline } from '../../../shared/threads/model.ts';
  import { formatCount, formatDuration, formatPercent, formatValue, plural } from '../../../shared/base/units.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';

  const { headline }: { headline: Headline } = $props();
  let open = $state(false);

  const METHODS: Record<Alignment['method'], string> = {
    'ticket-order': 'Aligned by ticket order',
    'first-starts': 'Aligned by first starts',
    'shared-clock': 'One shared clock',
    'single-clock': 'One clock',
    stitched: 'Put together from several launches',
  };
  const { count, invalid, cycles, spanCycles, alignment, provenance, noun, occupancy, unlucky } = $derived(headline);
  const uncertainty = $derived.by(() => {
    const { uncertaintyCycles, errorNs } = alignment;
    if (uncertaintyCycles === null) return errorNs === null ? 'error unknown' : `±${formatDuration(errorNs, 2)}`;
    return uncertaintyCycles === 0 ? 'exact' : `±${formatValue(uncertaintyCycles, 'cycles', 2)}`;
  });
</script>

<div class="summary small">
  <p class="row">
    <ProvenanceBadge {provenance} />
    <strong>{plural(count, noun)}</strong>
    <span
      class={invalid > 0 ? 'badge warning' : 'muted'}
      title="A record whose end is not after its start is left out of every figure."
    >
      {formatCount(invalid)} invalid
    </span>
    <span><span class="muted">median</span> {formatValue(cycles.median, '', 3)}</span>
    <span><span class="muted">p99</span> {formatValue(cycles.p99, '', 3)}</span>
    <span><span class="muted">max</span> {formatValue(cycles.max, '', 3)}</span>
    <span><span class="muted">span</span> {formatValue(spanCycles, 'cycles', 3)}</span>
    <span class="spacer"></span>
    <button class="link" onclick={() => (open = true)}>{METHODS[alignment.method]}, {uncertainty}</button>
  </p>
  <p class="muted">
    {#if occupancy.limit}
      Mean occupancy is {formatPercent(occupancy.mean / occupancy.limit.threads, 2)} of a limit of
      {plural(occupancy.limit.threads, noun)}, set by {occupancy.limit.reason}.
    {:else}
      Mean occupancy is {formatValue(occupancy.mean, '', 3)}. These records do not show what limits it.
    {/if}
    {#if unlucky > 0}
      <span title="They were not slow in other launches, as after a preemption, or cold caches explain them.">
        {plural(unlucky, 'slow work-group')} put down to noise.
      </span>
    {/if}
  </p>
</div>

<Dialog bind:open title="Clock alignment">
  <p>{alignment.description}</p>
  <dl class="facts">
    <dt>Clocks</dt>
    <dd>{formatCount(alignment.domains)}</dd>
    <dt>Start times</dt>
    <dd>
      {uncertainty}{#if alignment.uncertaintyCycles && spanCycles}, an estimate: {formatPercent(
          alignment.uncertaintyCycles / spanCycles,
          2,
        )} of the span{/if}
    </dd>
    {#if alignment.errorNs !== null}
      <dt>Global timer</dt>
      <dd>
        99% of starts are within {formatDuration(alignment.errorNs)} of it. It is only a check: alignment does not read it.
      </dd>
    {/if}
    <dt>Durations</dt>
    <dd>Exact, as each is the difference of two readings of one counter.</dd>
  </dl>
</Dialog>

<style>
  .summary {
    flex: none;
    padding: 5px 12px;
    border-bottom: 1px solid var(--border);
  }
  .row {
    flex-wrap: wrap;
    gap: 0 12px;
  }
</style>
