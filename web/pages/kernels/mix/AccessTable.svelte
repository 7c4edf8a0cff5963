<script lang="ts">
  import { accessKind, formatStrides, type MixAccess } from '../../../../shared/kernels/mix/access.ts';
  import { formatCount, formatNumber } from '../../../../shared/base/units.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import type { TableColumn } from '../../../ui/table.ts';

  interface Props {
    accesses: MixAccess[];
    selected: number | null;
    onselect: (line: number) => void;
  }
  const { accesses, selected, onselect }: Props = $props();

  const COSTS: [string, string, (access: MixAccess) => number][] = [
    ['Lines each', '64-byte lines that one issue touches', ({ cacheLines, issues }) => cacheLines / issues],
    [
      'Needed',
      'The fewest lines that could hold the same bytes',
      ({ cacheLinesNeeded, issues }) => cacheLinesNeeded / issues,
    ],
    [
      'Conflicts',
      'Extra passes over __local memory for one issue',
      ({ bankConflicts, issues }) => bankConflicts / issues,
    ],
    ['Queued', 'The most lanes of an atomic on one address', ({ contention }) => contention?.lanesPerAddress ?? 0],
  ];
  const columns: TableColumn<MixAccess>[] = $derived([
    { title: 'Line', value: ({ line }) => line },
    { title: 'Access', value: (access) => `${access.space} ${accessKind(access)}` },
    { title: 'Of', value: ({ buffer }) => buffer },
    { title: 'Issued', numeric: true, value: ({ issues }) => issues, format: ({ issues }) => formatCount(issues) },
    {
      title: 'Stride',
      numeric: true,
      description: 'Between the addresses of neighbouring lanes',
      value: ({ strides }) => strides[0]?.bytes ?? null,
      format: formatStrides,
    },
    ...COSTS.filter(([, , value]) => accesses.some(value)).map(([title, description, value]) => ({
      title,
      description,
      numeric: true,
      value,
      format: (access: MixAccess) => (value(access) ? formatNumber(value(access), 3) : ''),
    })),
  ]);
</script>

<DataTable
  label="Memory accesses"
  rows={accesses}
  {columns}
  empty="The kernel touched no global or local memory."
  onselect={({ line }) => onselect(line)}
  isSelected={({ line }) => line === selected}
/>
