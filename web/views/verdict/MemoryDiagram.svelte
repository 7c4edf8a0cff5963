<!-- @component The levels of memory from the XVEs outwards, with the bytes that one launch moves between them. -->
<script lang="ts">
  import { formatBytes, formatPercent } from '../../../shared/base/units.ts';
  import type { KernelFigures, MemoryLevel, Traffic } from '../../../shared/verdict/evidence.ts';
  import { formatRate } from '../../../shared/verdict/format.ts';
  import { levelTitles } from '../../../shared/verdict/text.ts';

  const { figures }: { figures: KernelFigures } = $props();

  /** Rows and columns of the grid. Each level's link is in the column before it. */
  const PLACES: Record<MemoryLevel, [row: string, column: number]> = {
    l1: ['1', 3],
    slm: ['2', 3],
    l3: ['1 / 3', 5],
    memory: ['1', 7],
    host: ['2', 7],
  };
  const traffic = $derived(figures.traffic ?? []);
  const most = $derived(Math.max(1, ...traffic.flatMap((each) => [each.readBytes ?? 0, each.writtenBytes ?? 0])));

  function factsOf(level: string, own?: Traffic): string[] {
    if (!own) return ['not counted'];
    const utilization = figures.units?.find(({ id }) => id === level)?.utilization ?? null;
    return [
      ...(own.hitRatio === null ? [] : [`${formatPercent(own.hitRatio)} hits`]),
      ...(utilization === null ? [] : [`${formatPercent(utilization, 2)} of peak`]),
    ];
  }
</script>

{#snippet flow(direction: 'read' | 'written', bytes: number | null)}
  {#if bytes !== null}
    <div class={['flow', direction, { none: bytes === 0 }]} style:--weight="{1 + 5 * Math.sqrt(bytes / most)}px">
      {formatBytes(bytes)}
      {direction}{#if bytes > 0}<span class="muted">, {formatRate((bytes * 1e9) / figures.timeNs, 'B/s')}</span>{/if}
    </div>
  {/if}
{/snippet}

<div class="diagram small">
  <div class="level" style:grid-row="1 / 3" style:grid-column="1">
    <strong>XVEs</strong>
    {#if figures.activity?.active !== undefined}<span>{formatPercent(figures.activity.active, 2)} active</span>{/if}
  </div>
  {#each Object.entries(PLACES) as [level, [row, column]] (level)}
    {const own = $derived(traffic.find((each) => each.level === level))}
    <div class={['level', { absent: !own }]} style:grid-row={row} style:grid-column={column}>
      <strong>{levelTitles[level as MemoryLevel]}</strong>
      {#each factsOf(level, own) as fact (fact)}<span>{fact}</span>{/each}
    </div>
    <div class="link" style:grid-row={row[0]} style:grid-column={column - 1}>
      {@render flow('read', own?.readBytes ?? null)}
      {@render flow('written', own?.writtenBytes ?? null)}
    </div>
  {/each}
</div>

<style>
  .diagram {
    display: grid;
    grid-template-columns: repeat(3, auto minmax(0, 1fr)) auto;
    gap: 12px 4px;
  }
  .level {
    display: grid;
    place-content: center;
    min-height: 58px;
    padding: 6px 14px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--accent-soft);
    text-align: center;
  }
  .absent {
    border-style: dashed;
    background: none;
    color: var(--muted);
  }
  .link {
    display: grid;
    align-content: center;
    gap: 6px;
  }
  .flow {
    --tone: var(--series-0);
    position: relative;
    margin: 0 8px;
    padding-bottom: 2px;
    border-bottom: var(--weight) solid var(--tone);
    text-align: center;
  }
  .flow::after {
    content: '';
    position: absolute;
    bottom: calc(-6px - var(--weight) / 2);
    border: 6px solid transparent;
  }
  .read::after {
    left: -14px;
    border-right: 8px solid var(--tone);
  }
  .written {
    --tone: var(--series-1);
  }
  .written::after {
    right: -14px;
    border-left: 8px solid var(--tone);
  }
  .none {
    --tone: var(--border-strong);
  }
</style>
