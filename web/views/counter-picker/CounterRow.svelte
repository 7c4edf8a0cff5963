<!-- @component A counter or a group that can be selected, with what selecting it would cost. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Cost } from '../../../shared/counters/plan.ts';
  import { plural } from '../../../shared/base/units.ts';

  interface Props {
    name: string;
    description: string;
    /** Such as its unit, type and groups. */
    facts: string;
    selected: boolean;
    cost?: Cost;
    disabled?: boolean;
    ontoggle: () => void;
    children?: Snippet;
  }
  const { name, description, facts, selected, cost, disabled = false, ontoggle, children }: Props = $props();
  const id = $props.id();
  const reason = $derived(!selected && cost && 'reason' in cost ? cost.reason : undefined);
</script>

<li aria-label={name}>
  <label>
    <input
      type="checkbox"
      aria-label={name}
      aria-describedby="{id}-about"
      checked={selected}
      disabled={disabled || cost?.cost === 'unavailable'}
      onchange={ontoggle}
    />
    <span class={['spacer truncate', disabled && 'muted']} title={name}>{name}</span>
    {#if cost && !selected}
      {#if cost.cost === 'pass'}
        <span class="badge warning">+{plural(cost.extraPasses, 'pass', 'passes')}</span>
      {:else if cost.cost === 'unavailable'}
        <span class="badge">unavailable</span>
      {:else}
        <span class="badge good">{cost.cost === 'free' ? 'free' : 'included'}</span>
      {/if}
    {/if}
  </label>
  <div id="{id}-about" class="about small muted">
    <p class="description" title={description}>{description}</p>
    <p class="facts-line truncate" title={facts}>{facts}</p>
    {#if reason}<p class="reason" title={reason}>{reason}</p>{/if}
  </div>
  {#if children}<div class="about row small">{@render children()}</div>{/if}
</li>

<style>
  li {
    padding: 4px 12px 6px;
    border-bottom: 1px solid var(--grid);
  }
  li:hover {
    background: var(--background);
  }
  label {
    display: flex;
    gap: 8px;
    min-height: 24px;
    font-weight: 500;
    cursor: pointer;
  }
  .about {
    margin-left: 21px;
    line-height: 1.35;
    --control-height: 24px;
  }
  .about.row:has(:global(button)) {
    margin-top: 4px;
  }
  .facts-line {
    font-size: 11px;
  }
  .description,
  .reason {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .reason {
    margin-top: 3px;
    padding-left: 6px;
    border-left: 2px solid var(--series-1);
    font-size: 11px;
    -webkit-line-clamp: 6;
    line-clamp: 6;
  }
</style>
