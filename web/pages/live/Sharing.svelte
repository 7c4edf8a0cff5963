<!-- @component Why this user does not have the counters that they selected, and what they can do about it. -->
<script lang="ts">
  import { listed } from '../../../shared/base/words.ts';
  import type { LiveState } from './live-state.svelte.ts';

  const { live }: { live: LiveState } = $props();
  const { obstacles, queueEntry, stoppedBy } = $derived(live);
  const holders = $derived(
    listed([...new Set(live.leases.flatMap(({ owner, position }) => (position === 0 ? owner : [])))]),
  );
</script>

{#if obstacles && live.leases.length === 0}
  <div class="notice good row" role="status">
    <p class="spacer">The counters are free now.</p>
    <button class="primary" onclick={() => live.stream()}>Start yours</button>
  </div>
{:else if obstacles}
  <div class="notice warning row" role="alert">
    <p class="spacer">{live.request.error?.message}</p>
    <button onclick={() => live.watchOthers()}>Watch theirs</button>
    <button class="primary" title="Yours start by themselves when your turn comes" onclick={() => live.joinQueue()}>
      Queue
    </button>
  </div>
{:else if queueEntry}
  <div class="notice accent row" role="status">
    <p class="spacer">
      You are <strong>number {queueEntry.position} in the queue</strong> for {queueEntry.purpose}, which starts by
      itself. The counters are held by {holders}.
    </p>
    <button onclick={() => live.leaveQueue()}>Leave the queue</button>
  </div>
{:else if stoppedBy}
  <p class="notice warning" role="status">
    {stoppedBy.message}
    {#if stoppedBy.owner === null}They stay free until someone starts them. Telemetry goes on.{/if}
  </p>
{:else if live.replaced}
  <div class="notice warning row" role="status">
    <p class="spacer">Another page or program that is signed in as you has replaced these counters.</p>
    <button onclick={() => live.watchOthers()}>Watch those</button>
    <button class="primary" onclick={() => live.stream()}>Take them back</button>
  </div>
{/if}
