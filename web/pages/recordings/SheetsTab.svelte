<!-- @component Per-kernel, stall and timing tables. The server sorts them, as they may have millions of rows. -->
<script lang="ts">
  import * as z from 'zod';
  import { getSheet } from '../../../shared/api/recordings.ts';
  import { derivedOfTotals } from '../../../shared/recordings/derived-totals.ts';
  import type { StoredSheet } from '../../../shared/recordings/recording.ts';
  import { hasCounters, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
  import { formatCount, formatValue, plural } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { tileSuffix } from '../../core/device-names.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Scroller from '../../ui/Scroller.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import type { TableColumn } from '../../ui/table.ts';

  const LABEL_TITLES: Partial<Record<Sheet['kind'], string>> = {
    'per-kernel': 'Instance',
    stall: 'Address',
    properties: 'Compiled',
    samples: 'Row',
  };
  const GROUPINGS = [
    ['row', 'Each row'],
    ['kernel', 'By kernel'],
  ] as const;

  const nameTitle = ({ kind }: Sheet): string => (kind === 'host-calls' ? 'Function' : 'Kernel');

  const { id, sheets }: { id: string; sheets: StoredSheet[] } = $props();
  const view = urlState({
    sheet: z.number().optional(),
    by: z.enum(['row', 'kernel']).default('row'),
    sort: z.object({ by: z.string(), descending: z.boolean().optional() }).optional(),
    kernel: z.string().default(''),
    columns: z.string().default(''),
  });

  const sheet = $derived(
    sheets.find((one) => one.id === view.sheet) ?? sheets.find(({ kind }) => hasCounters(kind)) ?? sheets[0],
  );
  const page = load(async (signal) => {
    const columns = [...sheet.columns, ...derivedOfTotals(sheet).map(({ series }) => series)];
    const position = columns.findIndex(({ name }) => name === view.sort?.by);
    const sort = position >= 0 ? position : view.sort?.by === nameTitle(sheet) ? 'kernel' : undefined;
    const order = view.sort?.descending ? 'descending' : 'ascending';
    // A log's rows belong to no kernel.
    const [by, search] = sheet.kind === 'samples' ? (['row', ''] as const) : [view.by, view.kernel];
    const asked = { sheet, by };
    return {
      ...asked,
      ...(await api.call(getSheet, { id, sheet: sheet.id, by, sort, order, search }, { signal })),
    };
  });

  function columnsOf({ sheet, by, rows, derived: more }: NonNullable<typeof page.value>): TableColumn<SheetRow>[] {
    const values = [...sheet.columns, ...more].map(({ name, unit }, at): TableColumn<SheetRow> => {
      return {
        title: name,
        value: (row) => row.values[at],
        format: (row) => (sheet.kind === 'stall' ? formatCount(row.values[at]) : formatValue(row.values[at], unit)),
        numeric: true,
      };
    });
    const label = {
      title: by === 'kernel' ? 'Rows' : (LABEL_TITLES[sheet.kind] ?? ''),
      value: (row: SheetRow) => row.label,
    };
    const name = { title: nameTitle(sheet), value: ({ kernel }: SheetRow) => kernel, cell: kernelCell };
    return [
      ...(sheet.kind === 'samples' ? [] : [name]),
      ...(rows.some((row) => row.label !== '') ? [label] : []),
      ...values.filter(({ title }) => title.toLowerCase().includes(view.columns.toLowerCase())),
    ];
  }

  function titleOf({ group, deviceName, tile, rows }: StoredSheet): string {
    return `${group}: ${deviceName}${tileSuffix(tile)} (${plural(rows, 'row')})`;
  }
</script>

{#snippet kernelCell({ kernel }: SheetRow)}
  <div class={['truncate', { muted: !kernel }]} title={kernel}>{kernel || 'No name'}</div>
{/snippet}

<div class="toolbar">
  <select aria-label="Table" bind:value={() => sheet.id, (next) => (view.sheet = next)}>
    {#each sheets as one (one.id)}<option value={one.id}>{titleOf(one)}</option>{/each}
  </select>
  {#if sheet.kind !== 'samples'}
    <Segmented label="Rows" options={GROUPINGS} bind:value={view.by} />
    <input
      type="search"
      aria-label="Filter kernels"
      placeholder="Filter kernels"
      maxlength="500"
      bind:value={view.kernel}
    />
  {/if}
  <input type="search" aria-label="Filter columns" placeholder="Filter columns" bind:value={view.columns} />
  {#if page.value && page.value.total > page.value.rows.length}
    <span class="muted small">
      The first {formatCount(page.value.rows.length)} of {formatCount(page.value.total)} in this order
    </span>
  {/if}
</div>
<Loaded task={page}>
  {#snippet children(found)}
    <Scroller>
      <DataTable
        label={found.sheet.group}
        rows={found.rows}
        columns={columnsOf(found)}
        bind:sort={view.sort}
        pageSize={100}
        empty="No kernel matches."
      />
    </Scroller>
  {/snippet}
</Loaded>
