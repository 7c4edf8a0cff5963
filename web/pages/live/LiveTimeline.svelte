<!-- @component The live timeline, with the tracks that suit the chosen device and counters. -->
<script lang="ts">
  import { telemetryTopic } from '../../../shared/api/telemetry.ts';
  import { isWork } from '../../../shared/model/sink.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { LIVE } from '../../../shared/protocol/messages.ts';
  import { topic } from '../../core/state.ts';
  import Timeline from '../../views/timeline/Timeline.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import { inScope, telemetryTracks } from './default-tracks.ts';
  import type { LiveState } from './live-state.svelte.ts';

  let {
    live,
    selection = $bindable(),
    shown = $bindable(),
  }: { live: LiveState; selection: TimeRange | null; shown: string[] } = $props();

  // The topic changes every second and the choice of tracks seldom: as text, an equal choice redraws nothing.
  const telemetryText = $derived(
    JSON.stringify(telemetryTracks(topic(telemetryTopic) ?? [], live.scope, live.passes.length > 0)),
  );

  const tracks = (): string[] => [...(JSON.parse(telemetryText) as string[]), ...live.tracks];
</script>

<Timeline
  source={LIVE}
  name="zescope-live"
  {tracks}
  spanTracks={(track) =>
    track.kind === 'host' ||
    (isWork(track) && !live.gpus.some(({ uuid }) => uuid === track.device)) ||
    inScope(live.scope, track) ||
    (track.tile === null && live.scope.devices.includes(track.device))}
  bind:selection
  bind:shown
>
  {#snippet empty()}
    <EmptyState
      title="Waiting for the first samples"
      message="Telemetry and the selected counters appear here as they arrive."
    />
  {/snippet}
</Timeline>
