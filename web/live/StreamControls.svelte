<!-- @component The period, asked for and granted, what was dropped, and who holds the counters. -->
<script lang="ts">
  import { STALL_SOURCE, findGroup } from '../../shared/metrics/catalogue.ts';
  import { formatCount, formatDuration, parseDuration, plural } from '../../shared/units.ts';
  import { useCommands } from '../shell/commands.svelte.ts';
  import Holders from './Holders.svelte';
  import type { LiveSession } from './session.svelte.ts';

  const { session }: { session: LiveSession } = $props();
  let showingHolders = $state(false);

  const USUAL_PERIODS = ['10us', '50us', '100us', '500us', '1ms', '10ms', '100ms', '1s'].map(parseDuration);
  const periods = $derived([...new Set([...USUAL_PERIODS, session.periodNs])].sort((a, b) => a - b));

  const { streams } = $derived(session);
  /** Stall sampling has a period of its own, far shorter, which the list of holders gives. */
  const counting = $derived(
    streams.filter(
      ({ group }) => session.catalogue && findGroup(session.catalogue, group, 'time')?.source !== STALL_SOURCE,
    ),
  );
  const granted = $derived([
    ...new Set(
      (counting.length > 0 ? counting : streams).flatMap(({ grantedPeriodNs }) =>
        grantedPeriodNs === null ? [] : formatDuration(grantedPeriodNs, 4),
      ),
    ),
  ]);
  const dropped = $derived(streams.reduce((sum, { droppedReports }) => sum + droppedReports, 0));
  const gaps = $derived(streams.reduce((sum, stream) => sum + stream.gaps, 0));
  const owners = $derived([...new Set(streams.flatMap(({ holders }) => holders.map(({ owner }) => owner)))]);
  const running = $derived(session.runningPass >= 0);

  const action = $derived(!running ? 'Start' : session.holds ? 'Stop' : 'Share');
  const waiting = $derived(session.leases.filter(({ position }) => position > 0).length);

  const toggle = (): void => (action === 'Stop' ? session.stop() : session.stream());

  useCommands('Live', [
    { title: 'Start or stop the counters', enabled: () => session.mayStream, run: toggle },
    { title: 'Show who holds the counters', run: () => (showingHolders = true) },
    {
      title: 'Stream the next pass',
      keys: ['P'],
      enabled: () => session.mayStream && session.passes.length > 1,
      run: () => session.stream((session.runningPass + 1) % session.passes.length),
    },
  ]);
</script>

<label>
  <span class="muted">Period</span>
  <select disabled={!session.mayStream} bind:value={() => session.periodNs, (periodNs) => session.setPeriod(periodNs)}>
    {#each periods as periodNs (periodNs)}<option value={periodNs}>{formatDuration(periodNs)}</option>{/each}
  </select>
</label>
{#if session.mayStream}
  <button
    disabled={session.passes.length === 0 || session.queuePlace !== undefined}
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
<Holders {session} bind:open={showingHolders} />

<style>
  .quiet {
    flex-shrink: 0.2;
    gap: 4px;
    min-width: 0;
    max-width: 400px;
  }
</style>
