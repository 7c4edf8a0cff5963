<script lang="ts">
  import { formatDuration } from '../../../../shared/base/units.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import type { KernelFinding } from '../../../../shared/verdict/evidence.ts';
  import { formatSpeedup } from '../../../../shared/verdict/format.ts';
  import type { Verdict } from '../../../../shared/verdict/verdict.ts';
  import Loading from '../../../ui/Loading.svelte';
  import VerdictFigures from '../../../views/verdict/VerdictFigures.svelte';
  import VerdictView from '../../../views/verdict/VerdictView.svelte';
  import { lab } from '../lab.svelte.ts';
  import ApplyFix from './ApplyFix.svelte';

  const { run, online }: { run: RunResult & Verdict; online: (line: number) => void } = $props();
</script>

{#snippet actions({ fix }: KernelFinding)}{#if fix}<ApplyFix {fix} />{/if}{/snippet}

{#if lab.isConcluding}
  <Loading message={lab.run.progress?.message || 'Gathering the evidence'} />
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, and may hold no control) -->
  <div class="card-page stack" tabindex="0">
    <div class="card"><VerdictView verdict={run} {online} {actions} /></div>
    <VerdictFigures figures={run.figures} />
    {#if run.experiments?.length}
      <section class="card stack">
        <h3>Experiments</h3>
        <ul class="small" aria-label="Experiments">
          {#each run.experiments as { change, speedup, originalNs, variantNs, reason, outputs }, at (at)}
            <li>
              {change}:
              {#if speedup && !reason}
                <strong>{formatSpeedup(speedup)}</strong>, {formatDuration(originalNs)} → {formatDuration(variantNs)}.
              {:else}
                <span class="muted">{reason ?? `the outputs are ${outputs}`}.</span>
              {/if}
            </li>
          {/each}
        </ul>
      </section>
    {/if}
  </div>
{/if}

<style>
  ul {
    margin: 0;
    padding-left: 16px;
  }
</style>
