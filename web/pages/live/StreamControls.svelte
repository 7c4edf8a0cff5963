<!-- @component The period, asked for and granted, what was dropped, and who holds the counters. -->
<script lang="ts">
  import { STALL_SOURCE, findGroup } from '../../../shared/counters/catalogue.ts';
  import { sumOf } from '../../../shared/base/numbers.ts';
  import { formatCount, formatDuration, parseDuration, plural } from '../../../shared/base/units.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import Holders from './Holders.svelte';
  import type { LiveState } from './live-state.svelte.ts';

  const { live }: { live: LiveState } = $props();
  let showingHolders = $state(false);

  const USUAL_PERIODS = ['10us', '50us', '100us', '500us', '1ms', '10ms', '100ms', '1s'].map(parseDuration);
  const periods = $derived([...new Set([...USUAL_PERIODS, live.periodNs])].sort((a, b) => a - b));

  const { streams } = $derived(live);
  /** Stall sampling has a period of its own, far shorter, which the list of holders gives. */
  const counting = $derived(
    streams.filter(({ group }) => live.catalogue && findGroup(live.catalogue, group, 'time')?.source !== STALL_SOURCE),
  );
  const granted = $derived([
    ...new Set(
      (counting.length > 0 ? counting : streams).flatMap(({ grantedPeriodNs }) =>
        grantedPeriodNs === null ? [] : formatDuration(grantedPeriodNs, 4),
      ),
    ),
  ]);
  const dropped = $derived(sumOf(streams, ({ droppedReports }) => droppedReports));
  const gaps = $derived(sumOf(streams, (stream) => stream.gaps));
  const owners = $derived([...new Set(streams.flatMap(({ holders }) => holders.map(({ owner }) => owner)))]);
  /** Cards that stream different counters make up no one pass. */
  const running = $derived(live.runningPass >= 0 || (live.showsAll && !live.view.events && live.holds));

  const action = $derived(!running ? 'Start' : live.holds ? 'Stop' : 'Share');
  const waiting = $derived(live.leases.filter(({ position }) => position > 0).length);

  const toggle = (): void => (action === 'Stop' ? live.stop() : live.stream());

  useCommands('Live', [
    { title: 'Start or stop the counters', enabled: () => live.mayStream, run: toggle },
    { title: 'Show who holds the counters', run: () => (showingHolders = true) },
    {
      title: 'Stream the next pass',
      keys: ['P'],
      enabled: () => live.mayStream && live.passes.length > 1,
      run: () => live.stream((live.runningPass + 1) % live.passes.length),
    },
  ]);
</script>

<label>
  <span class="muted">Period</span>
  <select disabled={!live.mayStream} bind:value={() => live.periodNs, (periodNs) => live.setPeriod(periodNs)}>
    {#each periods as periodNs (periodNs)}<option value={periodNs}>{formatDuration(periodNs)}</option>{/each}
  </select>
</label>
{#if live.mayStream}
  <button
    disabled={live.passes.length === 0 || live.queueEntry !== undefined}
    title={action === 'Share' ? 'Hold them too, so that they go on when the others stop' : undefined}
    onclick={toggle}
  >
    {action} counters
  </button>
{/if}
<button
  class="quiet small"
  title="Who holds the counters"
  data-testid="stream-status"
  onclick={() => (showingHolders = true)}
>
  {#if streams.length === 0}
    Nobody holds the counters
  {:else}
    {#if granted.length > 0}<span>{granted.join(', ')} granted ·</span>{/if}
    <span class={[dropped > 0 && 'badge danger']}>
      {formatCount(dropped)} dropped{gaps > 0 ? `, ${plural(gaps, 'gap')}` : ''}
    </span>
    <span class="truncate">· held by {owners.join(', ')}</span>
    {#if waiting > 0}<span class="badge accent">{waiting} waiting</span>{/if}
  {/if}
</button>
<Holders {live} bind:open={showingHolders} />

<style>
  .quiet {
    flex-shrink: 0.2;
    gap: 4px;
    min-width: 0;
    max-width: 400px;
  }
</style>
