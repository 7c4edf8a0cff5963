<script lang="ts">
  import { scaleLog } from 'd3-scale';
  import { formatByteRate, formatFlopRate, type Roofline } from '../../../../shared/kernels/mix/roofline.ts';
  import { formatNumber } from '../../../../shared/base/units.ts';

  const { roofline, flopsPerByte }: { roofline: Roofline; flopsPerByte: number } = $props();

  const MARGIN = { left: 56, right: 16, top: 18, bottom: 36 };
  const GIGA = 1e9;
  let width = $state(0);
  let height = $state(0);

  const peak = $derived(roofline.ceilings.flopsPerSecond / GIGA);
  const bandwidth = $derived(roofline.ceilings.bytesPerSecond / GIGA);
  const reached = $derived(roofline.flopsPerSecond / GIGA);
  const ridge = $derived(peak / bandwidth);
  const x = $derived(
    scaleLog(
      [Math.min(ridge, flopsPerByte) / 4, Math.max(ridge, flopsPerByte) * 4],
      [MARGIN.left, width - MARGIN.right],
    ).nice(),
  );
  const [least, most] = $derived(x.domain());
  const y = $derived(
    scaleLog(
      [Math.min(reached / 2, least * bandwidth), Math.max(peak, reached) * 1.5],
      [height - MARGIN.bottom, MARGIN.top],
    ).nice(),
  );
  const decades = (ticks: number[]): number[] => ticks.filter((tick) => Number.isInteger(Math.log10(tick)));
</script>

<div bind:clientWidth={width} bind:clientHeight={height}>
  {#if width > 0 && height > 0}
    <svg {width} {height} role="img" aria-label="Roofline. {roofline.verdict}">
      {#each decades(x.ticks()) as tick (tick)}
        <line x1={x(tick)} x2={x(tick)} y1={MARGIN.top} y2={height - MARGIN.bottom} />
        <text x={x(tick)} y={height - MARGIN.bottom + 14} text-anchor="middle">{formatNumber(tick)}</text>
      {/each}
      {#each decades(y.ticks()) as tick (tick)}
        <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />
        <text x={MARGIN.left - 6} y={y(tick) + 4} text-anchor="end">{formatNumber(tick)}</text>
      {/each}
      <text x={(width + MARGIN.left) / 2} y={height - 4} text-anchor="middle">FLOPs per byte</text>
      <text x={MARGIN.left - 6} y="10" text-anchor="end">GFLOP/s</text>
      <polyline points="{x(least)},{y(least * bandwidth)} {x(ridge)},{y(peak)} {x(most)},{y(peak)}" />
      <text class="label" x={x(most)} y={y(peak) - 6} text-anchor="end">
        {formatFlopRate(peak * GIGA)} ({roofline.ceilings.precision})
      </text>
      <text class="label" x={x(ridge / 2) - 8} y={y(peak / 2) - 6} text-anchor="end">
        {formatByteRate(bandwidth * GIGA)}
      </text>
      <circle cx={x(flopsPerByte)} cy={y(reached)} r="5" />
      <text class="label" x={x(flopsPerByte) + 9} y={y(reached) + 14}>{formatFlopRate(reached * GIGA)}</text>
    </svg>
  {/if}
</div>

<style>
  div {
    flex: none;
    height: clamp(220px, 100vh - 620px, 440px);
    overflow: hidden;
  }
  line {
    stroke: var(--border);
  }
  polyline {
    fill: none;
    stroke: var(--series-0);
    stroke-width: 2;
  }
  circle {
    fill: var(--series-5);
  }
  text {
    fill: var(--muted);
    font-size: 11px;
  }
  .label {
    fill: var(--text);
    font-weight: 600;
  }
</style>
