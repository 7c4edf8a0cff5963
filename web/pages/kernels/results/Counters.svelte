<script lang="ts">
  import type { LaunchCounter } from '../../../../shared/kernels/result.ts';
  import { formatValue } from '../../../../shared/base/units.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import type { TableColumn } from '../../../ui/table.ts';

  const { counters }: { counters: LaunchCounter[] } = $props();
  const columns: TableColumn<LaunchCounter>[] = [
    { title: 'Counter', value: ({ name }) => name },
    { title: 'Group', value: ({ group }) => group },
    { title: 'Tile', value: ({ tile }) => (tile === null ? 'all' : String(tile)) },
    {
      title: 'Over one launch',
      numeric: true,
      value: ({ value }) => value,
      format: ({ value, unit }) => (value === null ? 'dropped' : formatValue(value, unit)),
    },
  ];
</script>

<DataTable label="Counters" rows={counters} {columns} />
