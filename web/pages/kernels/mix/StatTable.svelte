<!-- @component Every statistic of a launch. With a baseline, both and the change. -->
<script lang="ts">
  import { formatChange } from '../../../../shared/compare/text.ts';
  import { statDescriptions, type MixStats } from '../../../../shared/kernels/mix/stats.ts';
  import { NO_VALUE, formatCount, formatNumber } from '../../../../shared/base/units.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../../ui/table.ts';

  type Name = keyof MixStats;
  const { stats, base }: { stats: MixStats; base?: MixStats } = $props();

  const names = (Object.keys(statDescriptions) as Name[]).filter((name) => !name.endsWith('_per_wf'));
  const exact = (value: number | null): string => (Number.isInteger(value) ? formatCount(value) : formatNumber(value));

  const figure = (title: string, value: (name: Name) => number | null): TableColumn<Name> =>
    numberColumn(title, value, exact);

  function change(before: MixStats): TableColumn<Name> {
    const value = (name: Name): number | null =>
      before[name] && stats[name] !== null ? stats[name] / before[name] - 1 : null;
    const format = (name: Name): string => {
      const fraction = value(name);
      if (stats[name] === before[name]) return '';
      return fraction === null ? NO_VALUE : formatChange(fraction);
    };
    return { title: 'Change', numeric: true, value, format };
  }

  const columns: TableColumn<Name>[] = $derived([
    { title: 'Statistic', value: (name) => name },
    ...(base
      ? [figure('Base', (name) => base[name]), figure('New', (name) => stats[name]), change(base)]
      : [
          figure('Total', (name) => stats[name]),
          figure('Per sub-group', (name) => stats[`${name}_per_wf` as Name] ?? null),
        ]),
    { title: 'Meaning', value: (name) => statDescriptions[name] },
  ]);
</script>

<DataTable label="Instruction mix statistics" rows={names} {columns} />
