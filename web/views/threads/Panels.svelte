<!-- @component The charts and tables below the lanes. All of them follow the selection, and set it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { coreRows } from '../../../shared/threads/cores.ts';
  import type { ThreadModel } from '../../../shared/threads/model.ts';
  import { partition } from '../../../shared/threads/order.ts';
  import { regionCosts, type RegionCost } from '../../../shared/threads/regions.ts';
  import { formatCount, formatPercent, plural } from '../../../shared/base/units.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import Tabs from '../../ui/Tabs.svelte';
  import Distribution from './Distribution.svelte';
  import { binsOf } from './histogram.ts';
  import { regionSeries } from './shades.ts';
  import * as tables from './tables.ts';
  import type { Panel, ViewState } from './view-state.svelte.ts';

  interface Props {
    view: ViewState;
    model: ThreadModel;
    onlines?: (first: number, last: number) => void;
    onsave: () => void;
    counters?: Snippet;
  }
  const { view, model, onlines, onsave, counters }: Props = $props();
  const regions = $derived(regionCosts(model, view.records));
  const selectedCores = $derived(new Set(view.selected && partition(view.records, model.table.core).keys));
  const tabs = $derived.by(() => {
    const { core, group, regions = [] } = model.table;
    const all: [Panel, string, boolean][] = [
      ['charts', 'Distribution', true],
      ['cores', 'Cores', core !== undefined],
      ['regions', 'Regions', regions.length > 0],
      ['counters', 'Counters', counters !== undefined],
      ['records', 'Records', true],
      ['groups', 'Work-groups', group !== undefined],
      ['durations', 'Durations', true],
      ['occupancy', 'Occupancy', true],
    ];
    return all.filter(([, , offered]) => offered).map(([id, title]) => ({ id, title }));
  });
  const panel = $derived(tabs.some(({ id }) => id === view.panel) ? view.panel : 'charts');

  const regionColumns: TableColumn<RegionCost>[] = [
    { title: 'Region', value: ({ name }) => name, cell: regionName },
    { title: 'Lines', value: ({ firstLine }) => firstLine, format: (cost) => `${cost.firstLine}–${cost.lastLine}` },
    numberColumn('Share of time', ({ share }) => share, formatPercent),
    numberColumn('Cycles', ({ cycles }) => cycles),
    numberColumn('Own cycles', ({ selfCycles }) => selfCycles),
    numberColumn('Entries', ({ entries }) => entries),
    numberColumn('Cycles an entry', ({ cycles, entries }) => cycles / entries),
  ];

  function chooseRegion(cost: RegionCost): void {
    view.toggle({ region: regions.indexOf(cost) });
    onlines?.(cost.firstLine, cost.lastLine);
  }
</script>

{#snippet regionName(cost: RegionCost)}
  <i style:margin-left="{12 * cost.depth}px" style:background="var(--series-{regionSeries(regions.indexOf(cost))})"></i>
  {cost.name}
{/snippet}

{#snippet cutShort(rows: unknown[])}
  {#if rows.length === tables.MAX_ROWS}
    <p class="note small muted">
      These are the {formatCount(tables.MAX_ROWS)} slowest. Select others in a chart to list them.
    </p>
  {/if}
{/snippet}

<section aria-label="Thread details">
  <Tabs label="Thread details" {tabs} bind:selected={view.panel}>
    {#snippet actions()}
      {#if view.selected}
        <span class="row small">
          <span class="badge accent" role="status">{plural(view.records.length, model.headline.noun)} selected</span>
          <IconButton icon="close" label="Clear the selection" onclick={() => view.clear()} />
        </span>
      {/if}
      <IconButton icon="image" label="Save as PNG" onclick={onsave} />
    {/snippet}
    {#if panel === 'charts'}
      <Distribution {view} {model} />
    {:else if panel === 'cores'}
      <DataTable
        label="Cores"
        rows={coreRows(model)}
        columns={tables.coreColumns(model)}
        onselect={({ core }) => view.toggle({ core })}
        isSelected={({ core }) => selectedCores.has(core)}
      />
    {:else if panel === 'regions'}
      <DataTable label="Regions" rows={regions} columns={regionColumns} onselect={chooseRegion} />
    {:else if panel === 'counters'}
      {@render counters?.()}
    {:else if panel === 'records'}
      {const rows = $derived(tables.recordRows(model, view.selected?.mask))}
      <DataTable
        label="Records"
        {rows}
        columns={tables.recordColumns(model)}
        onselect={(record) => view.toggle({ record })}
      />
      {@render cutShort(rows)}
    {:else if panel === 'groups'}
      {const rows = $derived(tables.groupRows(model, view.records))}
      <DataTable
        label="Work-groups"
        {rows}
        columns={tables.groupColumns(model)}
        onselect={({ id }) => view.toggle({ group: id })}
      />
      {@render cutShort(rows)}
    {:else if panel === 'durations'}
      <DataTable
        label="Durations"
        rows={binsOf(model, view.selected?.mask).filter(({ count }) => count > 0)}
        columns={tables.binColumns}
        onselect={({ from, to }) => view.toggle({ cycles: [from, to] })}
      />
    {:else}
      <DataTable
        label="Occupancy"
        rows={tables.occupancyRows(view.range)}
        columns={tables.occupancyColumns(model)}
        onselect={(step) => (view.selection = step)}
      />
    {/if}
  </Tabs>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  i {
    display: inline-block;
    width: 9px;
    height: 9px;
    border-radius: 2px;
  }
  .note {
    padding: 6px 10px;
  }
</style>
