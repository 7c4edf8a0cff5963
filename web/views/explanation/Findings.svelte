<script lang="ts">
  import { formatDuration } from '../../../shared/base/units.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import type { ProgramFinding } from '../../../shared/trace/explanation.ts';
  import { NOTHING_TO_FIX, gainText } from '../../../shared/trace/text.ts';

  const { findings, onshow }: { findings: ProgramFinding[]; onshow: (worst: TimeRange) => void } = $props();
</script>

{#if findings.length === 0}
  <p class="notice good">{NOTHING_TO_FIX}</p>
{:else}
  <ul class="stack" aria-label="Findings">
    {#each findings as finding (finding.kind)}
      <li class="notice warning">
        <div class="row">
          <h3>{finding.kind}</h3>
          <strong class="spacer">{gainText(finding)}</strong>
          <button class="link" onclick={() => onshow(finding.worst)}>
            Show the longest case, {formatDuration(finding.worst.endNs - finding.worst.startNs)}
          </button>
        </div>
        <p>{finding.message}</p>
        <p class="muted">{finding.advice}</p>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .notice {
    position: relative;
    border-radius: 0 8px 8px 0;
  }
  .row {
    flex-wrap: wrap;
  }
  h3 {
    color: var(--tone);
  }
  h3::first-letter {
    text-transform: uppercase;
  }
  /* A click anywhere on the finding is a click on its button. */
  button::after {
    content: '';
    position: absolute;
    inset: 0;
  }
</style>
