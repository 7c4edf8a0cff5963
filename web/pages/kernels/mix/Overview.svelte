<!-- @component The figures that matter most, and the instructions by class. -->
<script lang="ts">
  import { issued, type MixStats } from '../../../../shared/kernels/mix/stats.ts';
  import { formatBytes, formatCount, formatNumber, formatPercent, formatValue } from '../../../../shared/base/units.ts';
  import { classes } from './measures.ts';

  const { stats }: { stats: MixStats } = $props();

  const figures = $derived({
    'Sub-groups': formatCount(stats.wavefronts),
    'Lanes active': formatValue(stats.valu_utilization, '%', 3),
    'Branches diverged': formatPercent(stats.branches > 0 ? stats.divergent_branches / stats.branches : null),
    'Lines per access': formatNumber(stats.cache_lines_per_access, 3),
    'Bank conflicts': formatNumber(stats.lds_bank_conflicts, 3),
    FLOPs: formatNumber(stats.flops, 3),
    'Global bytes': formatBytes(stats.global_bytes_read + stats.global_bytes_written),
  });
  const parts = $derived(
    classes
      .map(({ title, of }, index) => ({ title, share: of(stats) / issued(stats), color: `var(--series-${index})` }))
      .filter(({ share }) => share > 0),
  );
</script>

<div class="overview stack">
  <dl aria-label="Main figures">
    {#each Object.entries(figures) as [title, value] (title)}
      <div>
        <dt class="muted small">{title}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
  <div class="bar" aria-hidden="true">
    {#each parts as { title, share, color } (title)}<span style:flex={share} style:background={color}></span>{/each}
  </div>
  <ul class="row small" aria-label="Instructions by class">
    {#each parts as { title, share, color } (title)}
      <li><i style:background={color}></i>{title} {formatPercent(share, 2)}</li>
    {/each}
    <li class="muted">{formatNumber(issued(stats) / stats.wavefronts)} instructions per sub-group</li>
  </ul>
</div>

<style>
  .overview {
    flex: none;
    gap: 5px;
    padding: 8px 12px;
    border-bottom: 1px solid var(--border);
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 4px 16px;
  }
  dd {
    font-size: 16px;
    font-weight: 600;
  }
  .bar {
    display: flex;
    gap: 1px;
    height: 8px;
    overflow: hidden;
    border-radius: 4px;
  }
  ul {
    flex-wrap: wrap;
    gap: 0 14px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  i {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 5px;
    border-radius: 2px;
  }
</style>
