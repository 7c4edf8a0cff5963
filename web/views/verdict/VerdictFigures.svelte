<!-- @component The evidence behind a verdict. A part that was not measured is left out. -->
<script lang="ts">
  import { busiestUnit } from '../../../shared/verdict/bottleneck.ts';
  import type { KernelFigures } from '../../../shared/verdict/evidence.ts';
  import { formatRate } from '../../../shared/verdict/format.ts';
  import { rooflineOf } from '../../../shared/verdict/roofline.ts';
  import { activityShares, asLabel, formatFlops } from '../../../shared/verdict/text.ts';
  import MemoryDiagram from './MemoryDiagram.svelte';
  import Roofs from './Roofs.svelte';
  import ShareBars from './ShareBars.svelte';

  const { figures }: { figures: KernelFigures } = $props();

  const units = $derived(
    (figures.units ?? []).map((unit) => ({
      label: asLabel(unit.name),
      share: unit.utilization,
      note: unit.perSecond !== undefined && unit.rateUnit ? formatRate(unit.perSecond, unit.rateUnit) : undefined,
      stands: unit === busiestUnit(figures.units),
    })),
  );
  const activity = $derived(activityShares(figures));
  const flops = $derived((figures.flops ?? []).filter(({ perSecond }) => perSecond > 0));
  const roofline = $derived(rooflineOf(figures));
</script>

<div class="parts">
  {#if units.length > 0}
    <section class="card stack">
      <h3>Speed of light</h3>
      <ShareBars bars={units} />
    </section>
  {/if}
  {#if activity.length > 0}
    <section class="card stack">
      <h3>
        Threads {#if figures.activity?.stalls}<span class="muted small">The waits overlap.</span>{/if}
      </h3>
      <ShareBars bars={activity} />
    </section>
  {/if}
  {#if figures.traffic?.length}
    <section class="card stack wide">
      <h3>Memory <span class="muted small">For each launch.</span></h3>
      <MemoryDiagram {figures} />
    </section>
  {/if}
  {#if roofline}
    <section class="card stack wide">
      <h3>Roofline</h3>
      <Roofs {roofline} />
      <p class="muted small">
        {flops.map((rate) => `${rate.precision}: ${formatFlops(rate)}.`).join(' ')} A level has a slope only if its peak is
        known.
      </p>
    </section>
  {/if}
</div>
{#if figures.caveats?.length}<p class="notice small">{figures.caveats.join(' ')}</p>{/if}

<style>
  .parts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr));
    gap: 12px;
  }
  .wide {
    grid-column: 1 / -1;
  }
  h3 span {
    margin-left: 6px;
    font-weight: 400;
  }
</style>
