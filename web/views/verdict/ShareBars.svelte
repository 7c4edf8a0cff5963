<!-- @component Shares side by side, never stacked, since they overlap. -->
<script lang="ts">
  import { formatPercent } from '../../../shared/base/units.ts';

  interface Bar {
    label: string;
    /** Null if its ceiling is unknown. */
    share: number | null;
    note?: string;
    stands?: boolean;
  }
  const { bars }: { bars: Bar[] } = $props();
</script>

<dl class="small">
  {#each bars as { label, share, note, stands } (label)}
    <dt>{label}</dt>
    <dd class="track">
      {#if share === null}
        <span class="muted">peak unknown</span>
      {:else}
        <div class={{ stands }} style:width="{Math.min(share, 1) * 100}%"></div>
      {/if}
    </dd>
    <dd class="number">{share === null ? '' : formatPercent(share, 2)}</dd>
    <dd class="number muted">{note}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(90px, 1fr) auto auto;
    align-items: center;
    gap: 4px 10px;
  }
  .track {
    height: 14px;
    border-radius: 3px;
    background: var(--hover);
    font-size: 11px;
    line-height: 14px;
    text-indent: 6px;
  }
  .track div {
    height: 100%;
    border-radius: 3px;
    background: var(--series-0);
  }
  .track .stands {
    background: var(--series-5);
  }
</style>
