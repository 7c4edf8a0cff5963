<!-- @component Why this user does not have the counters that they picked, and what they can do about it. -->
<script lang="ts">
  import { listed } from '../../shared/words.ts';
  import type { LiveSession } from './session.svelte.ts';

  const { session }: { session: LiveSession } = $props();
  const { obstacles, queuePlace, stoppedBy } = $derived(session);
  const holders = $derived(
    listed([...new Set(session.leases.flatMap(({ owner, position }) => (position === 0 ? owner : [])))]),
  );
</script>

{#if obstacles && session.leases.length === 0}
  <div class="notice good row" role="status">
    <p class="spacer">The counters are free now.</p>
    <button class="primary" onclick={() => session.stream()}>Start yours</button>
  </div>
{:else if obstacles}
  <div class="notice warning row" role="alert">
    <p class="spacer">{session.request.error?.message}</p>
    <button onclick={() => session.watchOthers()}>Watch theirs</button>
    <button class="primary" title="Yours start by themselves when your turn comes" onclick={() => session.joinQueue()}>
      Queue
    </button>
  </div>
{:else if queuePlace}
  <div class="notice accent row" role="status">
    <p class="spacer">
      You are <strong>number {queuePlace.position} in the queue</strong> for {queuePlace.purpose}, which starts by
      itself. The counters are held by {holders}.
    </p>
    <button onclick={() => session.leaveQueue()}>Leave the queue</button>
  </div>
{:else if stoppedBy}
  <p class="notice warning" role="status">
    {stoppedBy.message}
    {#if stoppedBy.owner === null}They stay free until someone starts them. Telemetry goes on.{/if}
  </p>
{/if}

<style>
  .notice {
    flex: none;
    border-radius: 0;
  }
</style>
