<!-- @component A run's verdict in brief, above whichever tab is open: its limit and its top finding. -->
<script lang="ts">
  import { plural } from '../../../../shared/base/units.ts';
  import { formatGain } from '../../../../shared/verdict/format.ts';
  import { findingTitle, isAboutMeasuring, isNearCeiling, nothingFound } from '../../../../shared/verdict/text.ts';
  import type { Verdict } from '../../../../shared/verdict/verdict.ts';
  import LineLinks from '../../../views/verdict/LineLinks.svelte';
  import { lab } from '../lab.svelte.ts';
  import ApplyFix from './ApplyFix.svelte';

  interface Props {
    verdict: Verdict;
    online: (line: number) => void;
    onopen: () => void;
  }
  const { verdict, online, onopen }: Props = $props();

  const findings = $derived(verdict.findings.filter((finding) => !isAboutMeasuring(finding)));
  const top = $derived(findings.at(0));
  const tone = $derived.by(() => {
    if (lab.isConcluding) return undefined;
    if (top) return top.severity === 'error' ? 'danger' : 'warning';
    return isNearCeiling(verdict.bottleneck) ? 'good' : undefined;
  });
</script>

<section class={['notice', tone]} aria-label="Verdict" aria-busy={lab.isConcluding}>
  {#if lab.isConcluding}
    <p><strong>The verdict is on its way.</strong></p>
    <p class="muted">{lab.run.progress?.message}…</p>
  {:else}
    <div class="row">
      <p class="truncate" title={verdict.bottleneck.message}>{verdict.bottleneck.message}</p>
      <button class="quiet" onclick={onopen}>
        {findings.length > 1 ? `All ${plural(findings.length, 'finding')}` : 'Evidence'}
      </button>
    </div>
    <div class="row">
      {#if top}
        <p class="top" title="{top.message} {top.advice ?? ''}">
          <strong>{findingTitle(top)}{top.speedup === null ? '' : `, ${formatGain(top)}`}.</strong>
          {top.message}
          {top.advice}
        </p>
        <LineLinks lines={top.lines?.slice(0, 1)} {online} />
        {#if top.fix}<ApplyFix fix={top.fix} />{/if}
      {:else}
        <p><strong>{nothingFound(verdict)}</strong></p>
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: center;
    min-height: 70px;
    padding-block: 2px 4px;
  }
  p {
    flex: 1;
  }
  .top {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
