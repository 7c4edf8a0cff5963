<!-- @component The figures of a run that matter most, in one strip. -->
<script lang="ts">
  import { formatChange } from '../../../../shared/compare/text.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import { NO_VALUE, formatBytes, formatDuration, formatPercent } from '../../../../shared/base/units.ts';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import Verdict from './Verdict.svelte';

  const { run, stale }: { run: RunResult; stale: boolean } = $props();
  const { time, facts, probe } = $derived(run);
  const unreported = 'This device’s driver does not report it.';
</script>

<div class="headline row">
  <div class="what">
    <h2 class="row">
      <span class="truncate">{run.kernel}</span>
      <ProvenanceBadge provenance={run.provenance} />
      {#if stale}<span class="badge warning" title="The source or the launch has changed since this run.">
          edited since
        </span>{/if}
    </h2>
    <p class="muted small truncate" title={run.device.name}>
      {run.global.join('×')} in groups of {run.local.join('×')} on {run.device.name}
    </p>
  </div>
  <dl aria-label="Timing">
    <div title="After {time.warmup} warm-up launches">
      <dt>Median of {time.repeats}</dt>
      <dd>{formatDuration(time.medianNs, 4)}</dd>
    </div>
    <div title="The interquartile range over the median">
      <dt>Spread</dt>
      <dd>{formatPercent(time.spread, 2)}</dd>
    </div>
    <div title={facts.simdWidth === undefined ? unreported : undefined}>
      <dt>SIMD width</dt>
      <dd>{facts.simdWidth ?? NO_VALUE}</dd>
    </div>
    <div title={facts.spillBytes === undefined ? unreported : undefined}>
      <dt>Spills</dt>
      <dd>{formatBytes(facts.spillBytes)}</dd>
    </div>
    {#if probe}
      <div title="Probed against plain time">
        <dt>Probe cost</dt>
        <dd>{formatChange(probe.cost)}</dd>
      </div>
      <div>
        <dt>Probed output</dt>
        <dd><Verdict check={probe.outputs} /></dd>
      </div>
    {/if}
    {#if run.expected}
      <div>
        <dt>Expected output</dt>
        <dd><Verdict check={run.expected} /></dd>
      </div>
    {/if}
  </dl>
</div>

<style>
  .headline {
    flex: none;
    padding: 5px 12px;
    border-bottom: 1px solid var(--border);
  }
  .what {
    flex: 1;
    min-width: 120px;
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0 18px;
  }
  dt {
    color: var(--muted);
    font-size: 11px;
  }
  dd {
    font-size: 14px;
    font-weight: 600;
  }
</style>
