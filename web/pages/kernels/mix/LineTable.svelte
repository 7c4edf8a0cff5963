<script lang="ts">
  import type { MixLine } from '../../../../shared/kernels/mix/result.ts';
  import { statDescriptions } from '../../../../shared/kernels/mix/stats.ts';
  import { formatCount, formatNumber } from '../../../../shared/base/units.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import type { TableColumn } from '../../../ui/table.ts';

  interface Props {
    lines: MixLine[];
    source: string;
    selected: number | null;
    onselect: (line: number) => void;
  }
  const { lines, source, selected, onselect }: Props = $props();

  const FIGURES: [string, Exclude<keyof MixLine, 'line'>][] = [
    ['Vector', 'valu_insts'],
    ['Lanes %', 'valu_utilization'],
    ['Scalar', 'salu_insts'],
    ['Sub-group', 'sub_group_insts'],
    ['Matrix', 'matrix_insts'],
    ['Global', 'global_accesses'],
    ['Cache lines', 'cache_lines'],
    ['Local', 'lds_no_flat_insts'],
    ['Local, generic', 'flat_lds_insts'],
    ['Conflicts', 'lds_bank_conflicts'],
    ['Branches', 'branches'],
    ['Diverged', 'divergent_branches'],
    ['Barriers', 'barriers'],
    ['Atomics', 'atomics'],
    ['FLOPs', 'flops'],
  ];
  function figureText(value: number | null): string {
    if (!value) return '';
    return Number.isInteger(value) ? formatCount(value) : formatNumber(value, 3);
  }
  const text = $derived(source.split('\n'));
  const columns: TableColumn<MixLine>[] = $derived([
    { title: 'Line', value: ({ line }) => line, cell: location },
    ...FIGURES.filter(([, name]) => lines.some((line) => line[name])).map(([title, name]) => ({
      title,
      numeric: true,
      description: statDescriptions[name],
      value: (line: MixLine) => line[name],
      format: (line: MixLine) => figureText(line[name]),
    })),
  ]);
</script>

{#snippet location({ line }: MixLine)}
  <span class="location mono truncate" title={text[line - 1]?.trim()}>
    {line} <span>{text[line - 1]?.trim()}</span>
  </span>
{/snippet}

<DataTable
  label="Instruction mix by line"
  rows={lines}
  {columns}
  empty="No line of this file issued an instruction."
  onselect={({ line }) => onselect(line)}
  isSelected={({ line }) => line === selected}
/>

<style>
  .location {
    display: block;
    max-width: max(170px, 45vw - 400px);
    font-size: 12px;
  }
  .location span {
    color: var(--text);
  }
</style>
