<!-- @component The answer on a kernel: its limit, the findings by gain, and what was checked. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatPercent } from '../../../shared/base/units.ts';
  import type { KernelFinding } from '../../../shared/verdict/evidence.ts';
  import { formatFixTimes, formatSameness, formatGain } from '../../../shared/verdict/format.ts';
  import {
    coverage,
    findingTitle,
    isAboutMeasuring,
    isNearCeiling,
    limiterTitles,
    nothingFound,
  } from '../../../shared/verdict/text.ts';
  import type { Verdict } from '../../../shared/verdict/verdict.ts';
  import LineLinks from './LineLinks.svelte';

  interface Props {
    verdict: Omit<Verdict, 'figures'>;
    /** Shows this line of the source. */
    online?: (line: number) => void;
    /** Buttons beside a finding's title. */
    actions?: Snippet<[KernelFinding]>;
  }
  const { verdict, online, actions }: Props = $props();

  const { limiter, utilization, message } = $derived(verdict.bottleneck);
</script>

<section class="stack" aria-label="Verdict">
  <div class="limit">
    <div class="figure">
      <strong>{limiterTitles[limiter]}</strong>
      {#if utilization !== null}<span class="muted small">{formatPercent(utilization, 2)} of peak</span>{/if}
    </div>
    <p>{message}</p>
  </div>
  {#if nothingFound(verdict)}
    <p class={['notice', { good: isNearCeiling(verdict.bottleneck) }]}>{nothingFound(verdict)}</p>
  {/if}
  {#if verdict.findings.length > 0}
    <ol class="stack" aria-label="Findings by gain">
      {#each verdict.findings as finding, position (position)}
        <li class={['notice', finding.severity === 'error' ? 'danger' : !isAboutMeasuring(finding) && 'warning']}>
          <div class="row">
            <strong>{findingTitle(finding)}</strong>
            {#if finding.speedup !== null}<strong class="gain">{formatGain(finding)}</strong>{/if}
            <span class="spacer"></span>
            {#if online}<LineLinks lines={finding.lines} {online} />{/if}
            {@render actions?.(finding)}
          </div>
          <p>{finding.message} {finding.advice}</p>
          {#if finding.fix}<p>
              A fix with {formatSameness(finding.fix)}: <strong>{finding.fix.title}.</strong>{formatFixTimes(
                finding.fix,
              )}
            </p>{/if}
          <dl class="small">
            {#each finding.evidence as { label, value }, at (at)}
              <div class="row">
                <dt class="muted">{label}</dt>
                <dd>{value}</dd>
              </div>
            {/each}
          </dl>
        </li>
      {/each}
    </ol>
  {/if}
  <p class="muted small">{coverage(verdict).join(' ')}</p>
</section>

<style>
  .limit {
    display: flex;
    align-items: center;
    gap: 16px;
  }
  .figure {
    display: grid;
    flex: none;
    padding-right: 16px;
    border-right: 1px solid var(--border);
  }
  .figure strong {
    font-size: 18px;
    line-height: 1.2;
  }
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li > .row {
    flex-wrap: wrap;
  }
  .gain {
    color: var(--tone);
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
  }
</style>
