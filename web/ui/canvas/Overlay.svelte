<!-- @component The selection, marks and crosshair of a viewport, laid over a positioned parent without redrawing it. -->
<script lang="ts">
  import { clamp } from '../../../shared/base/numbers.ts';
  import { fractionOf, type Interval } from './interval.ts';
  import type { Mark } from './marks.ts';
  import type { Viewport } from './viewport.ts';

  interface Props {
    viewport: Viewport;
    marks?: Mark[];
    /** Whether marks show their text. */
    labelled?: boolean;
  }
  const { viewport, marks = [], labelled = true }: Props = $props();

  const percent = (value: number): number => 100 * clamp(fractionOf(viewport.range, value), -0.01, 1.01);
  const left = ({ start }: Interval): string => `${percent(start)}%`;
  const width = ({ start, end }: Interval): string => `${percent(end) - percent(start)}%`;
  const inView = ({ start, end }: Interval): boolean => end >= viewport.range.start && start <= viewport.range.end;
</script>

<div class="overlay">
  {#each marks.filter(inView) as mark, position (position)}
    <div class="mark" style:left={left(mark)} style:width={width(mark)}>
      {#if labelled}<span class="truncate">{mark.text}</span>{/if}
    </div>
  {/each}
  {#if viewport.selection}
    <div class="selection" style:left={left(viewport.selection)} style:width={width(viewport.selection)}></div>
  {/if}
  {#if viewport.pointer !== null}<div class="crosshair" style:left="{100 * viewport.pointer}%"></div>{/if}
</div>

<style>
  .overlay {
    position: absolute;
    inset: 0;
    overflow: hidden;
    pointer-events: none;
  }
  .overlay > div {
    position: absolute;
    inset-block: 0;
  }
  .selection {
    border-inline: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 11%, transparent);
  }
  .mark {
    border-inline: 1px dashed var(--series-6);
    background: color-mix(in srgb, var(--series-6) 7%, transparent);
  }
  .crosshair {
    border-left: 1px solid var(--muted);
  }
  span {
    position: absolute;
    max-width: 260px;
    padding: 0 5px;
    border-radius: 0 0 4px;
    background: var(--series-6);
    color: var(--on-accent);
    font-size: 11px;
  }
</style>
