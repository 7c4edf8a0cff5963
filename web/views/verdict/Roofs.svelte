<!-- @component A roofline with a roof for each precision in use, and a point for each level of memory. -->
<script lang="ts">
  import { scaleLog } from 'd3-scale';
  import { formatNumber } from '../../../shared/base/units.ts';
  import { formatRate } from '../../../shared/verdict/format.ts';
  import type { Roofline } from '../../../shared/verdict/roofline.ts';

  const { roofline }: { roofline: Roofline } = $props();

  const MARGIN = { left: 52, right: 12, top: 20, bottom: 32 };
  const HEIGHT = 230;
  const TERA = 1e12;
  let width = $state(0);

  const { flopsPerSecond, roofs, levels } = $derived(roofline);
  const rates = $derived([flopsPerSecond, ...roofs.map(({ perSecond }) => perSecond)]);
  const top = $derived(Math.max(...rates));
  const places = $derived(
    levels.flatMap(({ flopsPerByte, ceilingPerSecond }) => [
      flopsPerByte,
      ceilingPerSecond ? top / ceilingPerSecond : flopsPerByte,
    ]),
  );
  const x = $derived(
    scaleLog([Math.min(...places) / 4, Math.max(...places) * 2], [MARGIN.left, width - MARGIN.right]).nice(),
  );
  const y = $derived(scaleLog([Math.min(...rates) / 3, top * 1.5], [HEIGHT - MARGIN.bottom, MARGIN.top]));
  const [least, most] = $derived(x.domain());
  const decades = (ticks: number[]): number[] => ticks.filter((tick) => Number.isInteger(Math.log10(tick)));
</script>

<div class="chart" bind:clientWidth={width}>
  {#if width > 0}
    <svg
      {width}
      height={HEIGHT}
      role="img"
      aria-label="Roofline, with the kernel at {formatRate(flopsPerSecond, 'FLOP/s')}"
    >
      {#each decades(x.ticks()) as tick (tick)}
        <line x1={x(tick)} x2={x(tick)} y1={MARGIN.top} y2={HEIGHT - MARGIN.bottom} />
        <text x={x(tick)} y={HEIGHT - MARGIN.bottom + 14} text-anchor={tick === most ? 'end' : 'middle'}>
          {formatNumber(tick)}
        </text>
      {/each}
      {#each decades(y.ticks()) as tick (tick)}
        <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />
        <text x={MARGIN.left - 6} y={y(tick) + 4} text-anchor="end">{formatNumber(tick / TERA)}</text>
      {/each}
      <text x={(width + MARGIN.left) / 2} y={HEIGHT - 2} text-anchor="middle">FLOPs per byte</text>
      <text x="0" y="10">TFLOP/s</text>
      {#each roofs as { precision, perSecond } (precision)}
        <line class="roof" x1={MARGIN.left} x2={width - MARGIN.right} y1={y(perSecond)} y2={y(perSecond)} />
        <text class="label" x={width - MARGIN.right} y={y(perSecond) - 5} text-anchor="end">
          {precision}: {formatRate(perSecond, 'FLOP/s')}
        </text>
      {/each}
      {#each levels as { title, flopsPerByte, ceilingPerSecond }, position (title)}
        <g style:--tone="var(--series-{position})">
          {#if ceilingPerSecond}
            {const from = $derived(Math.max(least, y.domain()[0] / ceilingPerSecond))}
            <line
              class="slope"
              x1={x(from)}
              y1={y(from * ceilingPerSecond)}
              x2={x(top / ceilingPerSecond)}
              y2={y(top)}
            />
          {/if}
          <circle cx={x(flopsPerByte)} cy={y(flopsPerSecond)} r="5" />
          <text class="label" x={x(flopsPerByte)} y={y(flopsPerSecond) + 18} text-anchor="middle">{title}</text>
        </g>
      {/each}
    </svg>
  {/if}
</div>

<style>
  .chart {
    height: 230px;
    overflow: hidden;
  }
  line {
    stroke: var(--border);
  }
  .roof,
  .slope {
    stroke: var(--tone, var(--muted));
    stroke-width: 2;
  }
  circle {
    fill: var(--tone);
  }
  text {
    fill: var(--muted);
    font-size: 11px;
  }
  .label {
    fill: var(--text);
  }
</style>
