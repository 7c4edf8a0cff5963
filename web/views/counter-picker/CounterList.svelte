<!-- @component The counters or the groups that a search found. -->
<script lang="ts">
  import type { MetricGroup } from '../../../shared/counters/catalogue.ts';
  import type { FoundMetric } from '../../../shared/counters/search.ts';
  import type { Selection } from '../../../shared/counters/selection.ts';
  import { formatCount, plural } from '../../../shared/base/units.ts';
  import { costsOf } from './costs.svelte.ts';
  import CounterRow from './CounterRow.svelte';

  interface Props {
    found: (FoundMetric | MetricGroup)[];
    selection: Selection;
    counters: string[];
    onchange: (counters: string[]) => void;
  }
  const { found, selection, counters, onchange }: Props = $props();

  const PAGE = 40;
  /** It starts again from one page whenever the search changes. */
  let limit = $derived(Math.min(found.length, PAGE));

  const nameOf = (item: FoundMetric | MetricGroup): string => ('metric' in item ? item.metric.name : item.name);
  const shown = $derived(found.slice(0, limit));
  const costs = costsOf(
    () => selection,
    () => shown.map(nameOf),
  );

  function toggle(counter: string): void {
    onchange(counters.includes(counter) ? counters.filter((other) => other !== counter) : [...counters, counter]);
  }

  function counterFacts({ metric, groups }: FoundMetric): string {
    const homes = groups.length > 3 ? plural(groups.length, 'group') : groups.join(', ');
    return [metric.unit, `${metric.type} ${metric.kind}`, `in ${homes}`].filter(Boolean).join(' · ');
  }

  function groupFacts({ metrics, domain, source, sampling }: MetricGroup): string {
    return `${plural(metrics.length, 'counter')} · domain ${domain} · ${source} · ${sampling}-based`;
  }

  function showMoreInView(button: HTMLElement): () => void {
    const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && button.click());
    observer.observe(button);
    return () => observer.disconnect();
  }
</script>

<ul>
  {#each shown as item (nameOf(item))}
    {const name = $derived(nameOf(item))}
    {const cost = $derived(costs.current[name])}
    {const selected = $derived(counters.includes(name))}
    {#if 'metric' in item}
      <CounterRow
        {name}
        {cost}
        {selected}
        description={item.metric.description}
        facts={counterFacts(item)}
        ontoggle={() => toggle(name)}
      />
    {:else}
      {const conflicts = $derived(!selected && cost?.cost === 'pass')}
      <CounterRow
        {name}
        {cost}
        {selected}
        description={item.description}
        facts={groupFacts(item)}
        disabled={conflicts}
        ontoggle={() => toggle(name)}
      >
        {#if conflicts}
          <button type="button" onclick={() => onchange([name])}>Switch to it</button>
          <button type="button" onclick={() => toggle(name)}>Add as a pass</button>
        {/if}
      </CounterRow>
    {/if}
  {/each}
</ul>
{#if limit < found.length}
  <button type="button" class="quiet more" onclick={() => (limit += PAGE)} {@attach showMoreInView}>
    Show more of {formatCount(found.length)}
  </button>
{/if}

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .more {
    flex: none;
    margin: 6px;
  }
</style>
