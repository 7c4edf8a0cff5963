<script lang="ts">
  import type { Verdict } from '../../../../shared/verdict/verdict.ts';
  import VerdictFigures from '../../../views/verdict/VerdictFigures.svelte';
  import VerdictView from '../../../views/verdict/VerdictView.svelte';

  const { verdict, onlines }: { verdict: Verdict; onlines: (lines: number[]) => void } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, and may hold no control) -->
<div class="card-page stack" tabindex="0">
  <div class="card"><VerdictView {verdict} {onlines} /></div>
  <VerdictFigures figures={verdict.figures} />
</div>
