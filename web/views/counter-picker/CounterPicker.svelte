<!-- @component Selects counters and groups from a catalogue, showing before each click whether it would cost a pass. -->
<script lang="ts">
  import type { Catalogue, Sampling } from '../../../shared/counters/catalogue.ts';
  import { presetsOf } from '../../../shared/counters/presets.ts';
  import { searchCatalogue } from '../../../shared/counters/search.ts';
  import { formatCount, plural } from '../../../shared/base/units.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import SelectedList from './SelectedList.svelte';
  import CounterList from './CounterList.svelte';
  import { resolveCounters } from './selection.ts';

  interface Props {
    catalogue: Catalogue;
    /** Of all the devices that `:device=N` may name. */
    catalogues?: Catalogue[];
    /** `time` for streaming, `event` for a kernel run. */
    sampling: Sampling;
    counters: string[];
  }
  let { catalogue, catalogues, sampling, counters = $bindable() }: Props = $props();
  let query = $state('');
  let chosenTab = $state<'counters' | 'groups' | 'selected'>('counters');
  let searchField: HTMLInputElement;

  const resolved = $derived(resolveCounters(catalogue, counters, sampling, catalogues));
  const { plan } = $derived(resolved.selection);
  const presets = $derived(presetsOf(catalogue, sampling));
  const { metrics, groups, suggestions } = $derived(searchCatalogue(catalogue, query, { sampling }));
  const found = $derived({ counters: metrics, groups });
  /** An event in PAPI's form, such as `Group.Metric:tile=1`, which no search finds. */
  const typedCost = $derived(/^\S+[.:]\S+$/.test(query.trim()) ? resolved.selection.costOf(query.trim()) : undefined);
  const tabs = $derived([
    { id: 'counters' as const, title: 'Counters', badge: formatCount(metrics.length) },
    { id: 'groups' as const, title: 'Groups', badge: formatCount(groups.length) },
    { id: 'selected' as const, title: 'Selected', badge: counters.length },
  ]);

  const onchange = (next: string[]): void => void (counters = [...new Set(next)]);
  const isSelected = (preset: string[]): boolean =>
    preset.length === counters.length && preset.every((counter) => counters.includes(counter));

  function search(text: string): void {
    query = text;
    if (chosenTab === 'selected' || found[chosenTab].length === 0) {
      chosenTab = metrics.length === 0 && groups.length > 0 ? 'groups' : 'counters';
    }
  }

  export function focus(): void {
    searchField.select();
  }
</script>

<div class="picker">
  <div class="top stack">
    <input
      type="search"
      aria-label="Search counters and groups"
      placeholder="Search counters and groups"
      spellcheck="false"
      bind:this={searchField}
      bind:value={() => query, search}
    />
    {#if presets.length > 0}
      <div class="presets small" role="group" aria-label="Presets">
        {#each presets as preset (preset.id)}
          <button
            type="button"
            title={preset.events.join(', ')}
            aria-pressed={isSelected(preset.events)}
            onclick={() => onchange(preset.events)}
          >
            {preset.title}
          </button>
        {/each}
      </div>
    {/if}
    {#each resolved.unknown.slice(0, 3) as { counter, reason } (counter)}
      <ErrorNotice tone="warning" error={{ message: reason }}>
        <button type="button" onclick={() => onchange(counters.filter((other) => other !== counter))}>Remove it</button>
      </ErrorNotice>
    {/each}
    {#if plan.explanation}
      <p class="notice warning small" role="status" data-testid="conflict">
        <strong>This takes {plural(plan.passes.length, 'pass', 'passes')}.</strong>
        {plan.explanation}
        {#if !plan.proven}The search was cut short, so fewer passes may be possible.{/if}
      </p>
    {/if}
  </div>
  <Tabs label="Catalogue" {tabs} bind:selected={chosenTab}>
    {#if chosenTab === 'selected'}
      <SelectedList {resolved} {counters} {onchange} />
    {:else if found[chosenTab].length > 0}
      <CounterList found={found[chosenTab]} selection={resolved.selection} {counters} {onchange} />
    {:else}
      <div class="nothing stack">
        {#if typedCost}
          {#if 'reason' in typedCost}<p class="muted">{typedCost.reason}</p>{/if}
          <button
            type="button"
            disabled={typedCost.cost === 'unavailable' || typedCost.cost === 'selected'}
            onclick={() => onchange([...counters, query.trim()])}
          >
            {typedCost.cost === 'selected' ? 'It is selected' : 'Select it'}
          </button>
        {:else}
          <p class="muted">No {chosenTab} match. {suggestions.length > 0 ? 'The nearest names are:' : ''}</p>
          {#each suggestions as name (name)}
            <button type="button" class="link" onclick={() => search(name)}>{name}</button>
          {/each}
        {/if}
      </div>
    {/if}
  </Tabs>
</div>

<style>
  .picker {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }
  .picker :global([role='tab']) {
    padding-inline: 5px;
  }
  .top {
    flex: none;
    max-height: 60%;
    padding: 6px 10px 4px;
    overflow: auto;
  }
  .presets {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    --control-height: 24px;
  }
  .presets button {
    padding: 0 7px;
    border-color: var(--border);
    border-radius: 12px;
  }
  .nothing {
    align-items: start;
    padding: 12px;
    overflow-wrap: anywhere;
  }
</style>
