<!-- @component Rows that scroll, over one canvas the size of what is in view. -->
<script lang="ts">
  import Canvas from '../../ui/canvas/Canvas.svelte';
  import { gestures, type Point } from '../../ui/canvas/gestures.ts';
  import Overlay from '../../ui/canvas/Overlay.svelte';
  import Tooltip from '../../ui/canvas/Tooltip.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import { drawRows } from './draw.ts';
  import { hitTest, type Hit } from './hit.ts';
  import HitFacts from './HitFacts.svelte';
  import type { TimelineModel } from './model.svelte.ts';
  import { paced } from './paced.svelte.ts';
  import { rowsBetween, type Row } from './rows.ts';
  import type * as TraceTools from './trace/tools.ts';
  import TrackLabel from './TrackLabel.svelte';

  interface Props {
    model: TimelineModel;
    rows: Row[];
    label: string;
    tools?: typeof TraceTools;
    scrollTop?: number;
    height?: number;
  }
  let { model, rows, label, tools, scrollTop = $bindable(0), height = $bindable(0) }: Props = $props();
  let pane = $state<HTMLElement>();
  let pointer = $state.raw<Point | null>(null);

  const READABLE_PACE_MS = { watching: 250, handling: 100 };
  const LABEL_GROUPS = 6;
  function paceMs(): number {
    const { following, pointer, zooming } = model.viewport;
    return zooming || (following && pointer === null) ? READABLE_PACE_MS.watching : READABLE_PACE_MS.handling;
  }
  /** Labels take turns in groups, since laying them all out would make one frame in six half as long again. */
  const readable = Array.from({ length: LABEL_GROUPS }, (_, group) =>
    paced(() => model.scene, paceMs, group / LABEL_GROUPS),
  );

  const hitAt = ({ x, y }: Point): Hit | undefined => hitTest(model.scene, rows, model.width, { x, y: y + scrollTop });
  const hit = $derived(pointer && hitAt(pointer));

  function onclick(point: Point): void {
    const { span, gap, idle } = hitAt(point) ?? {};
    model.pick(gap ?? span ?? idle);
  }
</script>

<section
  aria-label={label}
  bind:this={pane}
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
>
  <div class="anchor">
    <div
      class="plot"
      data-testid="plot"
      style:height="{height}px"
      {@attach gestures(model.viewport, { onclick, onhover: (point) => (pointer = point) })}
    >
      <Canvas
        opaque
        label="{label}, drawn over time. The table has their figures."
        draw={(surface) => drawRows(surface, model.scene, rowsBetween(rows, scrollTop, scrollTop + height), scrollTop)}
      />
      <Overlay viewport={model.viewport} marks={model.marks} labelled={false} />
      {#if tools && pane && model.picked}<tools.Arrows {model} {rows} {pane} {scrollTop} {height} />{/if}
    </div>
  </div>
  {#each rows as row, position (row.id)}
    <div class={row.kind} style:height="{row.height}px">
      {#if row.kind === 'heading'}
        <h2 class="small truncate">{row.title}</h2>
        {#each row.provenances as provenance (provenance)}<ProvenanceBadge {provenance} />{/each}
      {:else}
        <TrackLabel {model} track={row} scene={readable[position % readable.length].current} />
      {/if}
    </div>
  {/each}
</section>
{#if pointer && hit && (hit.point ?? hit.span ?? hit.gap ?? hit.idle ?? hit.queueDepth) !== undefined}
  <div class="tip"><Tooltip at={pointer}><HitFacts {model} {hit} /></Tooltip></div>
{/if}

<style>
  section {
    height: 100%;
    overflow: hidden auto;
    scrollbar-gutter: stable;
    scroll-padding-top: 26px;
  }
  .anchor {
    position: sticky;
    top: 0;
    height: 0;
    margin-left: var(--label-width);
  }
  .plot {
    position: relative;
    cursor: crosshair;
  }
  .tip {
    position: absolute;
    top: 0;
    left: var(--label-width);
  }
  .heading {
    position: sticky;
    top: 0;
    z-index: 1;
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 0 12px;
    border-bottom: 1px solid var(--border);
    background: var(--background);
  }
</style>
