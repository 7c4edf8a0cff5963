<!-- @component Where the difference between two traces went. -->
<script lang="ts">
  import type { Comparison } from '../../../../shared/compare/comparison.ts';
  import { traceTables } from '../../../../shared/compare/text.ts';

  const { comparison }: { comparison: Comparison } = $props();
</script>

<div class="tables">
  {#each traceTables(comparison) as { header, rows } (header[0])}
    <div class="card">
      <table aria-label={header[0]}>
        <thead>
          <tr>
            {#each header as title, column (column)}<th class={{ number: column > 0 }}>{title}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each rows as row, position (position)}
            <tr>
              {#each row as text, column (column)}<td class={column > 0 ? 'number' : 'name'}>{text}</td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/each}
</div>

<style>
  .tables {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(500px, 100%), 1fr));
    gap: inherit;
  }
  .name {
    width: 100%;
    overflow-wrap: anywhere;
  }
</style>
