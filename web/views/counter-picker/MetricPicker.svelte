<!-- @component Picks metrics and groups from a catalogue, showing before each click whether it would cost a pass. -->
<script lang="ts">
  import type { Catalogue, Sampling } from '../../../shared/counters/catalogue.ts';
  import { presetsOf } from '../../../shared/counters/presets.ts';
  import { searchCatalogue } from '../../../shared/counters/search.ts';
  import { formatCount, plural } from '../../../shared/base/units.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import PickedList from './PickedList.svelte';
  import PickList from './PickList.svelte';
  import { resolvePicks } from './picks.ts';

  interface Props {
    catalogue: Catalogue;
    /** `time` for streaming, `event` for a kernel run. */
    sampling: Sampling;
    events: string[];
  }
  let { catalogue, sampling, events = $bindable() }: Props = $props();
  let query = $state('');
  let chosenTab = $state<'metrics' | 'groups' | 'picked'>('metrics');
  let searchField: HTMLInputElement;

  const picks = $derived(resolvePicks(catalogue, events, sampling));
  const { plan } = $derived(picks.selection);
  const presets = $derived(presetsOf(catalogue, sampling));
  const found = $derived(searchCatalogue(catalogue, query, { sampling }));
  /** An event in PAPI's form, such as `Group.Metric:tile=1`, which no search finds. */
  const typedCost = $derived(/^\S+[.:]\S+$/.test(query.trim()) ? picks.selection.costOf(query.trim()) : undefined);
  const tabs = $derived([
    { id: 'metrics' as const, title: 'Metrics', badge: formatCount(found.metrics.length) },
    { id: 'groups' as const, title: 'Groups', badge: formatCount(found.groups.length) },
    { id: 'picked' as const, title: 'Picked', badge: events.length },
  ]);

  const onchange = (next: string[]): void => void (events = [...new Set(next)]);
  const isPicked = (preset: string[]): boolean =>
    preset.length === events.length && preset.every((event) => events.includes(event));

  function search(text: string): void {
    query = text;
    if (chosenTab === 'picked' || found[chosenTab].length === 0) {
      chosenTab = found.metrics.length === 0 && found.groups.length > 0 ? 'groups' : 'metrics';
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
      aria-label="Search metrics and groups"
      placeholder="Search metrics and groups"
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
            aria-pressed={isPicked(preset.events)}
            onclick={() => onchange(preset.events)}
          >
            {preset.title}
          </button>
        {/each}
      </div>
    {/if}
    {#each picks.unknown.slice(0, 3) as { event, reason } (event)}
      <ErrorNotice tone="warning" error={{ message: reason }}>
        <button type="button" onclick={() => onchange(events.filter((other) => other !== event))}>Remove it</button>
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
    {#if chosenTab === 'picked'}
      <PickedList {picks} {events} {onchange} />
    {:else if found[chosenTab].length > 0}
      <PickList found={found[chosenTab]} selection={picks.selection} {events} {onchange} />
    {:else}
      <div class="nothing stack">
        {#if typedCost}
          {#if 'reason' in typedCost}<p class="muted">{typedCost.reason}</p>{/if}
          <button
            type="button"
            disabled={typedCost.cost === 'unavailable' || typedCost.cost === 'selected'}
            onclick={() => onchange([...events, query.trim()])}
          >
            {typedCost.cost === 'selected' ? 'It is picked' : 'Pick this event'}
          </button>
        {:else}
          <p class="muted">No {chosenTab} match. {found.suggestions.length > 0 ? 'The nearest names are:' : ''}</p>
          {#each found.suggestions as name (name)}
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
