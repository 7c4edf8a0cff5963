<script lang="ts">
  import { quantile } from '../../../../shared/base/numbers.ts';
  import { formatValue } from '../../../../shared/base/units.ts';
  import Canvas from '../../../ui/canvas/Canvas.svelte';
  import DataTable from '../../../ui/DataTable.svelte';
  import Dialog from '../../../ui/Dialog.svelte';
  import { download, pngOf } from '../../../ui/files.ts';
  import IconButton from '../../../ui/IconButton.svelte';
  import { numberColumn, type TableColumn } from '../../../ui/table.ts';
  import { drawDistributions, type Chart } from './draw-distributions.ts';

  const chart: Chart = $props();
  let canvas = $state<HTMLCanvasElement>();
  let showsTable = $state(false);

  const medians = $derived(
    [chart.pair.base, chart.pair.candidate].map(({ median }) => formatValue(median, chart.unit)),
  );
  const save = async (): Promise<void> => download(await pngOf(canvas!), `${chart.title}.png`);

  const FRACTIONS = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 1];
  const side = (title: string, name: keyof Chart['pair']): TableColumn<number> =>
    numberColumn(
      title,
      (fraction) => quantile(chart.pair[name].values, fraction),
      (value) => formatValue(value, chart.unit),
    );
  const columns: TableColumn<number>[] = [
    { title: 'Percentile', value: (fraction) => 100 * fraction },
    side('Base', 'base'),
    side('New', 'candidate'),
  ];
</script>

<figure class="card">
  <Canvas
    label="{chart.title}: the median goes from {medians.join(' to ')}"
    draw={(surface) => drawDistributions(surface, chart)}
    bind:canvas
  />
  <span>
    <IconButton icon="table" label="Table of {chart.title}" onclick={() => (showsTable = true)} />
    <IconButton icon="image" label="Save {chart.title} as PNG" onclick={save} />
  </span>
</figure>
<Dialog bind:open={showsTable} title={chart.title}><DataTable label={chart.title} rows={FRACTIONS} {columns} /></Dialog>

<style>
  figure {
    position: relative;
    display: grid;
    height: clamp(280px, 38vh, 420px);
  }
  span {
    position: absolute;
    top: 6px;
    right: 6px;
  }
</style>
