<!-- @component Occupancy and a lane for each hardware thread, on one time axis. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ThreadModel } from '../../../shared/threads/model.ts';
  import { occupancyOf } from '../../../shared/threads/occupancy.ts';
  import type { ThreadOverview } from '../../../shared/threads/overview.ts';
  import { formatCount } from '../../../shared/base/units.ts';
  import { drawAxis, linearTicks } from '../../ui/canvas/axis.ts';
  import Canvas from '../../ui/canvas/Canvas.svelte';
  import { gestures, type Point } from '../../ui/canvas/gestures.ts';
  import { valueAt } from '../../ui/canvas/interval.ts';
  import Minimap from '../../ui/canvas/Minimap.svelte';
  import { numberedMarks } from '../../ui/canvas/marks.ts';
  import Overlay from '../../ui/canvas/Overlay.svelte';
  import type { Surface } from '../../ui/canvas/surface.ts';
  import { recordFacts } from './describe.ts';
  import { drawLaneLabels } from './draw-labels.ts';
  import { drawOccupancy, runningIn, runningInPreview } from './draw-occupancy.ts';
  import { TALL_LANE_PX, laneHeightFor, recordAt } from './lane-layout.ts';
  import { LanePainter } from './lane-painter.ts';
  import FactsTip from './FactsTip.svelte';
  import type { ViewState } from './view-state.svelte.ts';

  const { view, shown }: { view: ViewState; shown: ThreadModel | ThreadOverview } = $props();
  let scroller: HTMLElement;

  let width = $state(0);
  let height = $state(0);
  let scrollTop = $state(0);
  let frames = $state(0);
  let hover = $state.raw<Point | null>(null);
  const painter = new LanePainter(() => frames++);

  const model = $derived(view.model);
  const { laneCount, hasSlices, occupancy, alignment } = $derived(shown.headline);
  // Records of several launches pile up by chance, so their peak is not the device's.
  const overall = $derived(
    alignment.method === 'stitched' ? `mean ${formatCount(occupancy.mean)}` : `peak ${formatCount(occupancy.peak)}`,
  );
  const laneHeight = $derived(laneHeightFor(laneCount, height, view.tall));
  const mask = $derived(view.selected?.mask);
  const allRunning = $derived('sketch' in shown ? runningInPreview(shown) : runningIn(shown.occupancy));
  const selectedRunning = $derived(model && mask && runningIn(occupancyOf(model, mask)));
  const hovered = $derived(hover ? under(hover) : undefined);
  const running = $derived.by(() => {
    if (view.pointer === null) return undefined;
    const [start, end] = [view.pointer, view.pointer + 1 / width].map((fraction) => valueAt(view.range, fraction));
    return allRunning({ start, end }, 1)[0];
  });

  function under(point: Point): number | undefined {
    return model && recordAt(model, { laneHeight, scrollTop, range: view.range, width, mask }, point);
  }

  function onclick(point: Point): void {
    const record = under(point);
    view.choice = record === undefined ? undefined : { record };
  }

  function paint(surface: Surface): void {
    void frames;
    if (laneHeight === 0) return;
    const layout = { range: view.range, laneHeight, scrollTop };
    if ('sketch' in shown) painter.paintPreview(surface, shown, layout);
    else painter.paint(surface, { ...layout, model: shown, mask });
  }

  // Brings the selection into view, unless some of it already is.
  $effect(() => {
    if (!model || !view.tall || !view.selected?.records.length) return;
    const topOf = (record: number): number => model.lanes.laneOf[record] * laneHeight;
    const [from, to] = untrack(() => [scrollTop, scrollTop + height - laneHeight]);
    if (view.records.some((record) => topOf(record) >= from && topOf(record) <= to)) return;
    scroller.scrollTop = view.records.reduce((top, record) => Math.min(top, topOf(record)), Infinity) - laneHeight;
  });
</script>

<div class="timeline" style:--gutter={hasSlices ? '136px' : '104px'}>
  <div class="track axis">
    <span class="label muted">cycles</span>
    <div class="plot" {@attach gestures(view)}>
      <Canvas
        label="Time axis"
        draw={(surface) => drawAxis(surface, view.range, linearTicks(view.range, surface.width, ''))}
      />
    </div>
  </div>
  <div class="track occupancy">
    <div class="label">
      <p>Occupancy</p>
      <p class="muted">
        {running === undefined ? overall : `${formatCount(running)} here`}
      </p>
      {#if occupancy.limit}<p class="muted">limit {formatCount(occupancy.limit.threads)}</p>{/if}
    </div>
    <div class="plot" {@attach gestures(view)}>
      <Canvas
        label="Occupancy over time"
        draw={(surface) => drawOccupancy(surface, occupancy, view.range, allRunning, selectedRunning)}
      />
    </div>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="scroller"
    role="region"
    aria-label="Lanes"
    tabindex="0"
    bind:this={scroller}
    bind:clientHeight={height}
    onscroll={() => (scrollTop = scroller.scrollTop)}
  >
    <div style:height="{Math.floor(Math.max(height, laneCount * laneHeight))}px">
      <div class="track lanes" style:height="{height}px">
        <Canvas
          label="Cores and slots"
          draw={(surface) => model && drawLaneLabels(surface, model, { laneHeight, scrollTop })}
        />
        <div
          class="plot"
          data-testid="plot"
          aria-busy={!model}
          bind:clientWidth={width}
          {@attach gestures(view, { onclick, onhover: (point, isDragging) => (hover = isDragging ? null : point) })}
        >
          <Canvas label="Thread lanes" draw={paint} />
          {#if model && hover && hovered !== undefined}<FactsTip at={hover} facts={recordFacts(model, hovered)} />{/if}
        </div>
      </div>
    </div>
  </div>
  <div class="track overview">
    <button
      class="quiet"
      aria-pressed={view.tall}
      disabled={height / laneCount >= TALL_LANE_PX}
      onclick={() => (view.tall = !view.tall)}
    >
      Expand lanes
    </button>
    <Minimap
      viewport={view}
      draw={(surface) => drawOccupancy(surface, { ...occupancy, limit: null }, view.bounds, allRunning)}
    />
  </div>

  <div class="marks" style:width="{width}px">
    <Overlay viewport={view} marks={numberedMarks(view.marks)} />
  </div>
</div>

<style>
  .timeline {
    position: relative;
    display: grid;
    flex: 1;
    grid-template: 20px clamp(50px, 18%, 110px) minmax(0, 1fr) 22px / minmax(0, 1fr);
    min-height: 190px;
  }
  .track {
    display: grid;
    grid-template: minmax(0, 1fr) / var(--gutter) minmax(0, 1fr);
  }
  /* Each keeps room for the lanes' scrollbar, so that all share one axis. */
  .timeline > .track,
  .scroller {
    overflow: hidden;
    border-bottom: 1px solid var(--border);
    scrollbar-gutter: stable;
  }
  .scroller {
    overflow-y: auto;
  }
  .lanes {
    position: sticky;
    z-index: 1;
    top: 0;
  }
  .label {
    align-self: center;
    padding-left: 10px;
    font-size: 11px;
    line-height: 14px;
  }
  .plot {
    position: relative;
    cursor: crosshair;
  }
  .overview button {
    justify-content: start;
    min-height: 0;
    padding-left: 9px;
    border-radius: 0;
    font-size: 11px;
  }
  .marks {
    position: absolute;
    z-index: 1;
    inset: 0 auto 22px var(--gutter);
    overflow: hidden;
    pointer-events: none;
  }
</style>
