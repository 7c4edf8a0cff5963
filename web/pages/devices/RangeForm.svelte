<script lang="ts">
  import { untrack } from 'svelte';
  import { DEFAULT_HOLD_SECONDS, type FrequencyDomain } from '../../../shared/api/frequency.ts';
  import type { FrequencyRange } from '../../../shared/telemetry/frequency.ts';

  interface Props {
    /** Gives the first values and the limits. */
    domain: FrequencyDomain;
    title: string;
    busy: boolean;
    onset: (request: FrequencyRange & { durationSeconds: number }) => void;
  }
  const { domain, title, busy, onset }: Props = $props();

  const LEASES = { '1 minute': 60, '10 minutes': 600, '1 hour': 3600, '8 hours': 28_800, '24 hours': 86_400 };
  const request = $state({
    ...untrack(() => domain.range.value ?? domain.hardware.value ?? { minMHz: NaN, maxMHz: NaN }),
    durationSeconds: DEFAULT_HOLD_SECONDS,
  });
  const limits = $derived({ min: domain.hardware.value?.minMHz ?? 1, max: domain.hardware.value?.maxMHz ?? 100_000 });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    onset({ ...request });
  }
</script>

<form class="card stack" {onsubmit}>
  <h3>{title}</h3>
  <div class="row">
    <label>Minimum <input type="number" step="any" required {...limits} bind:value={request.minMHz} /> MHz</label>
    <label>
      Maximum <input type="number" step="any" required {...limits} min={request.minMHz} bind:value={request.maxMHz} /> MHz
    </label>
    <label>
      For
      <select bind:value={request.durationSeconds}>
        {#each Object.entries(LEASES) as [label, seconds] (seconds)}<option value={seconds}>{label}</option>{/each}
      </select>
    </label>
    <button class="primary" disabled={busy}>Set range</button>
  </div>
  <p class="muted small">
    It affects every program on the GPU. The driver rounds to its own steps, and the table shows what it granted. The
    original range comes back when the time is up or the server stops, and not when this page closes.
  </p>
</form>

<style>
  .row {
    flex-wrap: wrap;
    gap: 8px 16px;
  }
  input {
    width: 10ch;
  }
</style>
