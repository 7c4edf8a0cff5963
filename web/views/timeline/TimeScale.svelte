<!-- @component The minimap and the time axis. -->
<script lang="ts">
  import { isWork } from '../../../shared/model/sink.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { drawAxis } from '../../ui/canvas/axis.ts';
  import Canvas from '../../ui/canvas/Canvas.svelte';
  import { gestures } from '../../ui/canvas/gestures.ts';
  import { lengthOf } from '../../ui/canvas/interval.ts';
  import Minimap from '../../ui/canvas/Minimap.svelte';
  import Overlay from '../../ui/canvas/Overlay.svelte';
  import { chartsOf } from './charts.ts';
  import { drawOverview } from './draw-overview.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { paced } from './paced.svelte.ts';

  interface Props {
    model: TimelineModel;
    /** Of the axis, in CSS pixels. */
    width: number;
  }
  let { model, width = $bindable() }: Props = $props();

  const OVERVIEW_PACE_MS = 200;
  const { viewport, overviewSeries: series } = $derived(model);
  const overview = paced(
    () => ({ bounds: viewport.bounds, caches: model.overview.caches, annotations: model.overview.annotations }),
    () => OVERVIEW_PACE_MS,
  );
  const plotted = $derived.by(() => {
    const plot = series && model.plot(series, overview.current, overview.current.bounds);
    const chart = plot && chartsOf([{ series, plot }], 'zero', false).get(series.id);
    return chart && { chart, location: series };
  });
  /** The host's calls leave no gaps, and would hide those of the GPU. */
  const spans = $derived.by(() => {
    const shown = model.tracks.shownOf(overview.current.annotations.spans);
    return shown.some(isWork) ? shown.filter(({ kind }) => kind !== 'host') : shown;
  });
</script>

<div class="scale">
  <p class="muted small truncate" title={series?.name}>
    Overview of {formatDuration(lengthOf(overview.current.bounds), 2)}
  </p>
  <div class="minimap">
    <Minimap
      {viewport}
      draw={(surface) => drawOverview(surface, { bounds: overview.current.bounds, plotted, spans })}
    />
  </div>
  <p class="small">
    <button
      class="quiet"
      title="Switch between the time of day and the time from the start"
      disabled={model.data.index?.wallOriginMs === null}
      onclick={() => (model.settings.clock = model.showsWallTime ? 'elapsed' : 'wall')}
    >
      {model.clock.caption(viewport.range)}
    </button>
  </p>
  <div class="axis" bind:clientWidth={width} {@attach gestures(viewport)}>
    <Canvas label="Time axis" draw={(surface) => drawAxis(surface, model.scene.range, model.scene.ticks)} />
    <Overlay {viewport} marks={model.marks} />
  </div>
</div>

<style>
  /* The gutter keeps the axis as wide as the tracks, which have a scroll bar. */
  .scale {
    display: grid;
    flex: none;
    grid-template: 30px 25px / var(--label-width) 1fr;
    overflow: hidden;
    border-bottom: 1px solid var(--border);
    scrollbar-gutter: stable;
  }
  p {
    display: flex;
    align-items: center;
    padding: 0 12px;
    border-right: 1px solid var(--border);
  }
  button {
    min-height: 24px;
    margin-left: -7px;
  }
  button:disabled {
    opacity: 1;
    cursor: default;
  }
  .minimap {
    border-bottom: 1px solid var(--border);
  }
  .axis {
    position: relative;
    cursor: crosshair;
  }
</style>
