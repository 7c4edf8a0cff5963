<!-- @component What the device counted and sampled, to set beside the static code. -->
<script lang="ts">
  import { runKernel } from '../../../../shared/api/kernels.ts';
  import type { StallTable } from '../../../../shared/counters/stalls.ts';
  import { EXECUTED_EVENTS, describeStalls, executedCounters } from '../../../../shared/kernels/isa/measured.ts';
  import type { Launch } from '../../../../shared/kernels/launch.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import type { Device } from '../../../../shared/model/device.ts';
  import { provenanceOf } from '../../../../shared/model/reading.ts';
  import { formatValue } from '../../../../shared/base/units.ts';
  import { api } from '../../../core/api.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';

  interface Props {
    device: Device;
    launch?: Launch;
    run?: RunResult;
    stalls?: StallTable;
    /** Whether the samples were placed at instructions. */
    placed: boolean;
    onrefresh: () => void;
  }
  const { device, launch, run, stalls, placed, onrefresh }: Props = $props();

  const counting = new Task<RunResult>();
  const counted = $derived(
    [counting.value, run]
      .filter((one) => one?.device.uuid === device.uuid && one.kernel === launch?.kernel)
      .filter((one) => executedCounters(one?.counters).length > 0)
      .sort((a, b) => b!.startedMs - a!.startedMs)
      .at(0),
  );

  async function count(given: Launch): Promise<void> {
    const request = { launch: given, device: device.uuid, probes: false, keepOutputs: false, events: EXECUTED_EVENTS };
    await counting.runJob(() => api.call(runKernel, request));
    onrefresh();
  }
</script>

<section class="stack small" aria-label="On the device">
  <div class="row">
    <h3 class="eyebrow truncate">On {device.name}</h3>
    <ProvenanceBadge provenance={provenanceOf(device)} />
    <span class="spacer"></span>
    {#if counting.running}
      <JobProgress progress={counting.progress} oncancel={() => counting.cancel()} />
    {:else if launch}
      <button type="button" onclick={() => count(launch)}>Count executed instructions</button>
    {/if}
  </div>
  <ErrorNotice error={counting.error} />
  {#if counted}
    <dl aria-label="Executed instructions">
      {#each executedCounters(counted.counters) as { name, tile, value, unit }, index (index)}
        <div class="row">
          <dt class="muted spacer">{name}{tile === null ? '' : ` (tile ${tile})`}</dt>
          <dd>{value === null ? 'dropped' : formatValue(value, unit)}</dd>
        </div>
      {/each}
    </dl>
  {:else if counting.value}
    <p class="muted">This device has no XVE_INST_EXECUTED counters.</p>
  {/if}
  {#if stalls?.rows.length}
    <p>
      Stall samples: {describeStalls({ counts: stalls.totals }, stalls.reasons)}.
      <span class="muted">
        {placed
          ? 'Each instruction shows its share, placed by how the addresses fit.'
          : 'Their addresses do not fit this code.'}
      </span>
    </p>
  {/if}
</section>

<style>
  section {
    flex: none;
    gap: 2px;
    max-height: 30%;
    padding: 4px 12px;
    overflow: auto;
    border-top: 1px solid var(--border);
  }
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(330px, 1fr));
    gap: 0 24px;
  }
</style>
