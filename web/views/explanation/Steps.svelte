<script lang="ts">
  import { max } from 'd3-array';
  import { formatDuration, formatValue } from '../../../shared/base/units.ts';
  import type { Explanation, Step } from '../../../shared/trace/explanation.ts';
  import { gpuLabel } from '../../../shared/trace/text.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import { partsOf } from './parts.ts';
  import SplitBar from './SplitBar.svelte';

  const { explanation, onselect }: { explanation: Explanation; onselect: (step: Step) => void } = $props();
  const { steps, stepNs, gpuTime } = $derived(explanation);
  const fullNs = $derived(max(steps, ({ spanNs }) => spanNs));

  const energy = numberColumn<Step>(
    'Energy',
    ({ joules }) => joules,
    (joules) => formatValue(joules, 'J', 3),
  );
  const columns: TableColumn<Step>[] = $derived([
    { title: 'Step', value: ({ startNs }) => startNs, format: ({ name }) => name },
    ...(gpuTime.length > 1 ? [{ title: 'GPU', value: gpuLabel }] : []),
    { title: 'Where it went', value: ({ idleNs, spanNs }) => idleNs / spanNs, cell: bar, minor: true },
    numberColumn('Length', ({ spanNs }) => spanNs, formatDuration),
    ...partsOf(steps).map(({ key, title }) => numberColumn<Step>(title, (step) => step[key], formatDuration)),
    ...(steps.some(({ joules }) => joules !== undefined) ? [energy] : []),
  ]);
</script>

{#snippet bar(split: Step)}<div class="wide"><SplitBar {split} {fullNs} /></div>{/snippet}

<section class="card">
  <h3>Steps <span class="muted">with a median of {formatDuration(stepNs)}</span></h3>
  <DataTable label="Steps" rows={steps} {columns} pageSize={8} {onselect} />
</section>

<style>
  h3 span {
    font-weight: 400;
  }
  .wide {
    width: 32vw;
  }
</style>
