<script lang="ts">
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import type { KernelFinding } from '../../../../shared/verdict/evidence.ts';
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
  </div>
{/if}
