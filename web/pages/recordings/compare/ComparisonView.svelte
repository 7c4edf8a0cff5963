<script lang="ts">
  import * as z from 'zod';
  import type { Comparison, Pair } from '../../../../shared/compare/comparison.ts';
  import { urlState } from '../../../core/router.svelte.ts';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import Tabs from '../../../ui/Tabs.svelte';
  import FigureTable from './FigureTable.svelte';
  import RunsTab from './RunsTab.svelte';
  import TimeTab from './TimeTab.svelte';

  const TONES = { pass: 'good', regression: 'danger', inconclusive: 'warning' };

  const { comparison, ids, ofRuns }: { comparison: Comparison; ids: Pair<string>; ofRuns: boolean } = $props();
  const view = urlState({ tab: z.string().default('time') });

  const { verdict, reason, warnings, regions, counters, base, candidate } = $derived(comparison);
  const tabs = $derived(
    [
      { id: 'time', title: 'Time' },
      regions.length > 0 && { id: 'regions', title: 'Regions', badge: regions.length },
      counters.length > 0 && { id: 'counters', title: 'Counters', badge: counters.length },
      ofRuns && { id: 'mix', title: 'Instruction mix' },
      ofRuns && { id: 'source', title: 'Source' },
    ].filter((tab) => tab !== false),
  );
  const tab = $derived(tabs.some(({ id }) => id === view.tab) ? view.tab : 'time');
</script>

<div class="verdict row" role="status">
  <strong class="badge {TONES[verdict]}">{verdict}</strong>
  <p class="spacer">{reason}</p>
  {#each new Set([...base.provenance, ...candidate.provenance]) as provenance (provenance)}<ProvenanceBadge
      {provenance}
    />{/each}
</div>
{#each warnings.filter((warning) => warning !== reason) as warning (warning)}<p class="notice warning small">
    {warning}
  </p>{/each}

<Tabs label="Parts of the comparison" {tabs} bind:selected={() => tab, (next) => (view.tab = next)}>
  {#if tab === 'regions'}
    <FigureTable title="Region" figures={regions} />
  {:else if tab === 'counters'}
    <FigureTable title="Counter" figures={counters} />
  {:else if tab === 'mix' || tab === 'source'}
    <RunsTab {ids} part={tab} />
  {:else}
    <TimeTab {comparison} />
  {/if}
</Tabs>

<style>
  .verdict {
    flex: none;
    padding: 10px 12px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .verdict p {
    max-height: 4.5em;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
</style>
