<!-- @component How one GPU spent its time, and what the host was doing while it was idle. -->
<script lang="ts">
  import { formatDuration, formatPercent } from '../../../shared/base/units.ts';
  import { UNNAMED_HOST_CODE, idleCauses, type GpuTime } from '../../../shared/trace/explanation.ts';
  import { gpuLabel } from '../../../shared/trace/text.ts';
  import { partsOf } from './parts.ts';
  import SplitBar from './SplitBar.svelte';

  const { gpu, onfind }: { gpu: GpuTime; onfind: (name: string) => void } = $props();

  const MAX_ROWS = 4;
  /** Less idle time than this needs no explaining. */
  const LEAST_IDLE = 0.01;
  const share = (ns: number): string => formatPercent(Math.round((1000 * ns) / gpu.spanNs) / 1000);
</script>

{#snippet amount(ns: number)}
  <td class="number">{formatDuration(ns)}</td>
  <td class="number muted">{share(ns)}</td>
{/snippet}

<section class="card stack" aria-label={gpuLabel(gpu)}>
  <div class="row head">
    <h3 class="truncate">{gpuLabel(gpu)}</h3>
    <span class="muted spacer">{formatDuration(gpu.spanNs)}</span>
    {#each partsOf([gpu]) as { key, title, color } (key)}
      <span class="part" style:--color={color}>
        {title} <strong>{share(gpu[key])}</strong> <span class="muted">{formatDuration(gpu[key])}</span>
      </span>
    {/each}
  </div>
  <SplitBar split={gpu} />
  {#if gpu.idleNs >= LEAST_IDLE * gpu.spanNs}
    <div class="idle">
      <table aria-label="Idle time by what the host was in">
        <thead>
          <tr><th>Idle while the host was in</th><th class="number">Time</th><th class="number">Share</th></tr>
        </thead>
        <tbody>
          {#each gpu.idleIn.slice(0, MAX_ROWS) as { name, ns } (name)}
            <tr>
              <td class="name">
                {#if name === UNNAMED_HOST_CODE}{name}{:else}
                  <button class="link" onclick={() => onfind(name)}>{name}</button>
                {/if}
              </td>
              {@render amount(ns)}
            </tr>
          {/each}
        </tbody>
      </table>
      <table aria-label="Idle time by cause">
        <thead><tr><th>Idle because</th><th class="number">Time</th><th class="number">Share</th></tr></thead>
        <tbody>
          {#each gpu.idleCauses as { cause, ns } (cause)}
            <tr><td class="name">{idleCauses[cause]}</td>{@render amount(ns)}</tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/if}
</section>

<style>
  .head {
    flex-wrap: wrap;
    column-gap: 16px;
  }
  .part::before {
    content: '';
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-right: 6px;
    border-radius: 2px;
    background: var(--color);
  }
  .idle {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr));
    align-items: start;
    gap: 8px 36px;
  }
  .name {
    width: 100%;
    overflow-wrap: anywhere;
  }
</style>
