<!-- @component A sortable table that shows long lists a page at a time. With `onselect`, first cells are buttons. -->
<script lang="ts" generics="Row">
  import { NO_VALUE, formatCount, formatNumber } from '../../shared/base/units.ts';
  import { sortRows, type Sort, type TableColumn } from './table.ts';

  interface Props {
    label: string;
    rows: readonly Row[];
    columns: TableColumn<Row>[];
    sort?: Sort;
    pageSize?: number;
    empty?: string;
    onselect?: (row: Row) => void;
    isSelected?: (row: Row) => boolean;
  }
  let {
    label,
    rows,
    columns,
    sort = $bindable(),
    pageSize = 200,
    empty = 'Nothing to show.',
    onselect,
    isSelected,
  }: Props = $props();
  let pages = $state(1);

  const sortColumn = $derived(columns.find(({ title }) => title === sort?.by));
  const sorted = $derived(sortColumn ? sortRows(rows, sortColumn.value, sort?.descending) : rows);
  const shown = $derived(sorted.slice(0, pages * pageSize));

  function sortBy({ title, numeric }: TableColumn<Row>): void {
    sort = { by: title, descending: sort?.by === title ? !sort.descending : numeric };
  }

  function textOf({ format, value }: TableColumn<Row>, row: Row): string {
    const content = format ? format(row) : value(row);
    return typeof content === 'string'
      ? content
      : content === null || content === undefined
        ? NO_VALUE
        : formatNumber(content);
  }
</script>

{#snippet content(column: TableColumn<Row>, row: Row)}
  {#if column.cell}
    {@render column.cell(row)}
  {:else}
    {const text = $derived(textOf(column, row))}
    <span class="text truncate" title={text.length > 40 ? text : undefined}>{text}</span>
  {/if}
{/snippet}

<table aria-label={label}>
  <thead>
    <tr>
      {#each columns as column, position (position)}
        {const direction = $derived(
          column === sortColumn ? (sort?.descending ? 'descending' : 'ascending') : undefined,
        )}
        <th scope="col" class={{ number: column.numeric, minor: column.minor }} aria-sort={direction}>
          <button type="button" title={column.description} onclick={() => sortBy(column)}>{column.title}</button>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each shown as row, index (index)}
      <tr class={{ selected: isSelected?.(row) }}>
        {#each columns as column, position (position)}
          <td class={{ number: column.numeric, minor: column.minor }}>
            {#if onselect && position === 0}
              <button type="button" class="link" onclick={() => onselect(row)}>{@render content(column, row)}</button>
            {:else}
              {@render content(column, row)}
            {/if}
          </td>
        {/each}
      </tr>
    {:else}
      <tr><td class="muted" colspan={columns.length}>{empty}</td></tr>
    {/each}
  </tbody>
</table>
{#if shown.length < rows.length}
  <p class="more row muted">
    {formatCount(shown.length)} of {formatCount(rows.length)} rows
    <button type="button" onclick={() => pages++}>Show more</button>
  </p>
{/if}

<style>
  th {
    z-index: 1;
    padding-block: 1px;
  }
  th button {
    gap: 4px;
    padding: 0;
    border: 0;
    background: none;
  }
  th button:hover,
  [aria-sort] {
    color: var(--text);
  }
  [aria-sort='ascending'] button::after {
    content: '↑' / '';
  }
  [aria-sort='descending'] button::after {
    content: '↓' / '';
  }
  tbody tr:hover {
    background: var(--grid);
  }
  tbody tr.selected {
    background: var(--accent-soft);
  }
  .text {
    display: inline-block;
    max-width: 56ch;
    vertical-align: bottom;
  }
  .more {
    padding: 8px 10px;
  }
  @media (width < 860px) {
    .minor {
      display: none;
    }
  }
</style>
