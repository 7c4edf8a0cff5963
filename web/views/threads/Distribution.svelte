<!-- @component The histogram of durations and the heat map of the NDRange. -->
<script lang="ts">
  import { firstWhere } from '../../../shared/base/numbers.ts';
  import type { ThreadModel } from '../../../shared/threads/model.ts';
  import { formatCount } from '../../../shared/base/units.ts';
  import type { Point } from '../../ui/canvas/gestures.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import BrushChart from './BrushChart.svelte';
  import { groupName, type Facts } from './describe.ts';
  import { cellAt, drawHeatMap, mapShape } from './heat-map.ts';
  import { BINS, binsOf, drawHistogram, type Bin } from './histogram.ts';
  import { SHADE_STOPS } from './shades.ts';
  import type { ViewState } from './view-state.svelte.ts';

  const { view, model }: { view: ViewState; model: ThreadModel } = $props();
  const bins = $derived(binsOf(model));
  const selectedBins = $derived(view.selected ? binsOf(model, view.selected.mask) : undefined);
  const shape = $derived(mapShape(model));
  const gradient = SHADE_STOPS.map(([, series]) => `var(--series-${series})`).join();

  const binAt = ({ x }: Point): Bin => bins[Math.min(BINS - 1, Math.floor(x * BINS))];

  function binFacts(point: Point): Facts {
    const { from, to, count } = binAt(point);
    return [
      ['Duration', `${formatCount(from)} to ${formatCount(to)} cycles`],
      ['Count', formatCount(count)],
    ];
  }

  function groupFacts(point: Point): Facts {
    const { column, row } = cellAt(shape, point);
    const id = row * shape.columns + column;
    const { ids, cycles } = model.groups;
    const at = firstWhere(0, ids.length, (g) => ids[g] >= id);
    return [
      [model.table.group ? 'Work-group' : 'Record', groupName(model, id)],
      ['Duration', ids[at] === id ? `${formatCount(cycles[at])} cycles` : 'no valid record'],
    ];
  }

  function chooseCells(topLeft: Point, bottomRight: Point): void {
    const [from, to] = [cellAt(shape, topLeft), cellAt(shape, bottomRight)];
    view.toggle({ columns: [from.column, to.column], rows: [from.row, to.row] });
  }
</script>

<div class="charts">
  <figure class="stack">
    <figcaption class="row small muted">
      <span class="truncate">Duration in cycles; counts on a log scale</span>
      <span class="spacer"></span>
      <span class="legend row" title="The colour of a duration in every view, as a multiple of the median">
        {SHADE_STOPS[0][0]}× <i style:background="linear-gradient(to right, {gradient})"></i>
        {SHADE_STOPS.at(-1)![0]}× median
      </span>
      <IconButton icon="table" label="Table of durations" onclick={() => (view.panel = 'durations')} />
    </figcaption>
    <BrushChart
      label="Histogram of durations"
      fullHeight
      draw={(surface) => drawHistogram(surface, model, bins, selectedBins)}
      factsAt={binFacts}
      onbox={(left, right) => view.toggle({ cycles: [binAt(left).from, binAt(right).to] })}
    />
  </figure>
  <figure class="stack">
    <figcaption class="row small muted">
      <span class="spacer truncate">
        {#if shape.wrapped}
          {model.table.group ? 'Work-groups' : 'Records'} by id, in rows of {formatCount(shape.columns)}
        {:else}
          NDRange: {model.context.grid?.join(' × ')} work-groups
        {/if}
      </span>
      <IconButton
        icon="table"
        label="Table of the NDRange"
        onclick={() => (view.panel = model.table.group ? 'groups' : 'records')}
      />
    </figcaption>
    <BrushChart
      label="Heat map of the NDRange"
      draw={(surface) => drawHeatMap(surface, model, view.selected?.records)}
      factsAt={groupFacts}
      onbox={chooseCells}
    />
  </figure>
</div>

<style>
  .charts {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 3fr) minmax(0, 2fr);
    gap: 20px;
    height: 100%;
    min-height: 0;
    padding: 2px 12px 8px;
    --control-height: 24px;
  }
  figure {
    gap: 0;
  }
  .legend {
    gap: 4px;
    white-space: nowrap;
  }
  i {
    width: 56px;
    height: 8px;
    border-radius: 2px;
  }
</style>
