<script lang="ts">
  import { formatValue } from '../../shared/units.ts';
  import Canvas from '../canvas/Canvas.svelte';
  import { download } from '../ui/files.ts';
  import IconButton from '../ui/IconButton.svelte';
  import { drawDistributions, type Chart } from './draw-distributions.ts';

  const chart: Chart = $props();
  let canvas = $state<HTMLCanvasElement>();

  const medians = $derived(
    [chart.pair.base, chart.pair.candidate].map(({ median }) => formatValue(median, chart.unit)),
  );
  const save = (): void => canvas?.toBlob((blob) => blob && download(blob, `${chart.title}.png`));
</script>

<figure class="card">
  <Canvas
    label="{chart.title}: the median goes from {medians.join(' to ')}"
    draw={(surface) => drawDistributions(surface, chart)}
    bind:canvas
  />
  <span><IconButton icon="image" label="Save {chart.title} as a PNG" onclick={save} /></span>
</figure>

<style>
  figure {
    position: relative;
    display: grid;
    height: 280px;
  }
  span {
    position: absolute;
    top: 6px;
    right: 6px;
  }
</style>
