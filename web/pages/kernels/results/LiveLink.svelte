<!-- @component A link to a run's launches on the live timeline, under its GPU's counters and telemetry. -->
<script lang="ts">
  import { getTimeline } from '../../../../shared/api/timeline.ts';
  import type { RunResult } from '../../../../shared/kernels/result.ts';
  import { LIVE } from '../../../../shared/protocol/messages.ts';
  import { api } from '../../../core/api.ts';
  import { href } from '../../../core/router.svelte.ts';
  import { devices } from '../../../core/state.ts';
  import { load } from '../../../core/task.svelte.ts';

  const { run }: { run: RunResult } = $props();
  const link = load(async (signal) => {
    const { startedMs, endedMs, device } = run;
    const lacks = devices().find(({ uuid }) => uuid === device.uuid)?.unavailable;
    if (endedMs === undefined || !lacks || (lacks.counters && lacks.telemetry)) return undefined;
    const { wallOriginMs, startNs } = await api.call(getTimeline, { source: LIVE }, { signal });
    const [start, end] = [startedMs, endedMs].map((ms) => Math.round((ms - (wallOriginMs ?? NaN)) * 1e6));
    const margin = Math.round((end - start) / 10);
    return end > startNs ? href(['live'], { device: device.uuid, range: [start - margin, end + margin] }) : undefined;
  });
</script>

{#if link.value && !link.running}
  <a class="small" title="Its launches on the timeline, under the GPU’s counters and telemetry" href={link.value}>
    On Live
  </a>
{/if}
