<!-- @component A kernel's facts and its instructions by class. With two kernels, the first is the baseline. -->
<script lang="ts">
  import type { IsaKernel } from '../../../../shared/kernels/isa/listing.ts';
  import { summaryRows, type SummaryRow } from '../../../../shared/kernels/isa/summary.ts';

  const { kernels }: { kernels: IsaKernel[] } = $props();
  const rows = $derived(summaryRows(kernels));
  const mixStart = $derived(rows.findIndex(({ label }) => label === 'vector'));
</script>

{#snippet figures(label: string, shown: SummaryRow[])}
  <dl aria-label={label}>
    {#each shown as { label, texts } (label)}
      {const distinct = $derived([...new Set(texts)])}
      <div>
        <dt class="muted">{label}</dt>
        <dd class={{ changed: distinct.length > 1 }}>{distinct.join(' → ')}</dd>
      </div>
    {/each}
  </dl>
{/snippet}

<div class="summary small">
  {@render figures('Kernel facts', rows.slice(0, mixStart))}
  {@render figures('Instructions by class', rows.slice(mixStart))}
</div>

<style>
  .summary {
    flex: none;
    padding: 4px 12px;
    border-bottom: 1px solid var(--border);
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0 14px;
  }
  dt,
  dd {
    display: inline;
  }
  dd {
    font-weight: 600;
  }
  .changed {
    color: var(--accent);
  }
</style>
