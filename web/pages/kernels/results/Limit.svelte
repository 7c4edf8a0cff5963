<script lang="ts">
  import type { Verdict } from '../../../../shared/verdict/verdict.ts';
  import VerdictFigures from '../../../views/verdict/VerdictFigures.svelte';
  import VerdictView from '../../../views/verdict/VerdictView.svelte';

  const { verdict, onlines }: { verdict: Verdict; onlines: (lines: number[]) => void } = $props();
</script>

<div class="card-page stack">
  <div class="card"><VerdictView {verdict} {onlines} /></div>
  <VerdictFigures figures={verdict.figures} />
</div>
