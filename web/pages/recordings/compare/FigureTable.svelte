<script lang="ts">
  import type { FigureComparison } from '../../../../shared/compare/comparison.ts';
  import { formatChange } from '../../../../shared/compare/text.ts';
  import { NO_VALUE, formatValue } from '../../../../shared/base/units.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import Scroller from '../../../ui/Scroller.svelte';
  import { sortField, type TableColumn } from '../../../ui/table.ts';

  const { title, figures }: { title: string; figures: FigureComparison[] } = $props();
  const view = urlState({ sort: sortField });

  const changeOf = ({ base, candidate }: FigureComparison): number | null =>
    base && candidate !== null ? candidate / base - 1 : null;

  const columns: TableColumn<FigureComparison>[] = $derived([
    { title, value: ({ name }) => name },
    { title: 'Base', value: ({ base }) => base, format: ({ base, unit }) => formatValue(base, unit), numeric: true },
    {
      title: 'New',
      value: ({ candidate }) => candidate,
      format: ({ candidate, unit }) => formatValue(candidate, unit),
      numeric: true,
    },
    {
      title: 'Change',
      value: changeOf,
      format: (figure) => (changeOf(figure) === null ? NO_VALUE : formatChange(changeOf(figure)!)),
      numeric: true,
    },
  ]);
</script>

<Scroller><DataTable label="{title}s" rows={figures} {columns} bind:sort={view.sort} /></Scroller>
