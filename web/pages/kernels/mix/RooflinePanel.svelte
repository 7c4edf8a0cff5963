<!-- @component Times the launch on the device, when asked, and sets it against that device's ceilings. -->
<script lang="ts">
  import { measureRoofline } from '../../../../shared/api/mix.ts';
  import type { Launch } from '../../../../shared/kernels/launch.ts';
  import { type Roofline } from '../../../../shared/kernels/mix/roofline.ts';
  import type { MixStats } from '../../../../shared/kernels/mix/stats.ts';
  import { formatDuration } from '../../../../shared/base/units.ts';
  import { api } from '../../../core/api.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import JobProgress from '../../../ui/JobProgress.svelte';
  import ProvenanceBadge from '../../../ui/ProvenanceBadge.svelte';
  import RooflineChart from './RooflineChart.svelte';
  import RooflineTable from './RooflineTable.svelte';

  const { launch, stats, device }: { launch: Launch; stats: MixStats; device?: string } = $props();

  const task = new Task<Roofline>();
  const measure = (): unknown => task.runJob(() => api.call(measureRoofline, { launch, stats, device }));
  $effect(() => () => task.cancel());
</script>

<div class="panel stack">
  <div class="row">
    {#if task.value}<strong role="status">{task.value.verdict}</strong>{/if}
    {#if task.running}
      <JobProgress progress={task.progress} oncancel={() => task.cancel()} />
    {:else if task.value}
      <span class="spacer"></span>
      <button type="button" onclick={measure}>Measure again</button>
    {:else}
      <button type="button" class="primary" onclick={measure}>Measure the roofline</button>
      <span class="muted">This times your kernel on the device, and two small kernels that find its ceilings.</span>
    {/if}
  </div>
  <ErrorNotice error={task.error} />
  {#if task.value}
    {const roofline = $derived(task.value)}
    {#if roofline.flopsPerByte}<RooflineChart {roofline} flopsPerByte={roofline.flopsPerByte} />{/if}
    <RooflineTable {roofline} />
    <p class="small">
      <ProvenanceBadge provenance={roofline.provenance} />
      {formatDuration(roofline.timeNs)} on {roofline.device.name}.
      <span class="muted">FLOPs and bytes are modelled. {roofline.bytesCounted}</span>
    </p>
  {/if}
</div>

<style>
  .panel {
    max-width: 960px;
    padding: 8px 12px;
  }
  button {
    flex: none;
  }
</style>
