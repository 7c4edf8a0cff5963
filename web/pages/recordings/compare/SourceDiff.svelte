<script lang="ts">
  import type { Pair } from '../../../../shared/compare/comparison.ts';
  import { diffLines, withContext } from '../../../../shared/compare/diff.ts';
  import type { Launch } from '../../../../shared/kernels/launch.ts';
  import { launchTexts } from './launch-texts.ts';

  const SIGNS = { same: ' ', removed: '−', added: '+' };

  const { base, candidate }: Pair<Launch> = $props();
  const diffs = $derived(
    launchTexts(base, candidate).map((texts) => ({
      ...texts,
      lines: withContext(diffLines(texts.base, texts.candidate)),
    })),
  );
</script>

{#each diffs as { title, lines }, position (position)}
  <section class="card stack" aria-label={title}>
    <h3>{title}</h3>
    {#if lines.some(Boolean)}
      <div class="mono">
        {#each lines as line, index (index)}
          <div class="line {line?.kind}">
            <span class="muted">{line?.baseLine}</span>
            <span class="muted">{line?.candidateLine}</span>
            <span class="text">{line ? `${SIGNS[line.kind]} ${line.text}` : '  ⋯'}</span>
          </div>
        {/each}
      </div>
    {:else}
      <p class="muted">The same in both.</p>
    {/if}
  </section>
{/each}

<style>
  .line {
    display: grid;
    grid-template-columns: 5ch 5ch minmax(0, 1fr);
  }
  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .removed {
    background: var(--danger-soft);
  }
  .added {
    background: var(--good-soft);
  }
</style>
