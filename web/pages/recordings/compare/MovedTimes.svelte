<!-- @component Why a kernel's time changed, by its counters. -->
<script lang="ts">
  import { NO_VALUE, formatValue } from '../../../../shared/base/units.ts';
  import { formatChange } from '../../../../shared/compare/text.ts';
  import type { ExplainedChange, Moved } from '../../../../shared/verdict/change.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import type { TableColumn } from '../../../ui/table.ts';

  const { explanation }: { explanation: ExplainedChange } = $props();

  const side = (title: string, key: 'base' | 'candidate'): TableColumn<Moved> => ({
    title,
    value: (moved) => moved[key],
    format: (moved) => formatValue(moved[key], moved.unit, 3),
    numeric: true,
  });
  const columns: TableColumn<Moved>[] = [
    { title: 'For each launch (times overlap)', value: ({ name }) => name },
    side('Base', 'base'),
    side('New', 'candidate'),
    {
      title: 'Change',
      value: ({ base, candidate }) => candidate / base,
      format: ({ base, candidate }) => (base > 0 ? formatChange(candidate / base - 1) : NO_VALUE),
      numeric: true,
    },
  ];
</script>

<div class="card stack">
  <p>{explanation.message}</p>
  <DataTable label="What moved" rows={[...explanation.times, ...explanation.bytes]} {columns} />
</div>

<style>
  div {
    flex: none;
  }
</style>
