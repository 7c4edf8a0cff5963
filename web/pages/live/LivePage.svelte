<script lang="ts">
  import { tick } from 'svelte';
  import { telemetryTopic } from '../../../shared/api/telemetry.ts';
  import { STALL_SOURCE } from '../../../shared/counters/catalogue.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { topic } from '../../core/state.ts';
  import CounterPicker from '../../views/counter-picker/CounterPicker.svelte';
  import RecordControl from '../recordings/RecordControl.svelte';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Loading from '../../ui/Loading.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import DeviceChoice from './DeviceChoice.svelte';
  import LiveTimeline from './LiveTimeline.svelte';
  import MissingTracks from './MissingTracks.svelte';
  import NoGpu from './NoGpu.svelte';
  import Passes from './Passes.svelte';
  import { LiveState } from './live-state.svelte.ts';
  import Sharing from './Sharing.svelte';
  import Stalls from './Stalls.svelte';
  import StreamControls from './StreamControls.svelte';
  import Welcome from './Welcome.svelte';

  const VIEWS = [
    { id: 'timeline', title: 'Timeline' },
    { id: 'stalls', title: 'EU stalls' },
  ] as const;

  const live = new LiveState();
  const { view } = live;
  let selection = $state<TimeRange | null>(null);
  let shown = $state.raw<string[]>([]);
  let content = $state<HTMLElement>();
  let picker = $state<ReturnType<typeof CounterPicker>>();

  const samplesStalls = $derived(
    live.passes.some(({ groups }) => groups.some(({ source }) => source === STALL_SOURCE)),
  );
  const streamProblem = $derived(live.streams.find(({ state }) => state === 'failed')?.problem);
  const troubledCards = $derived(
    (topic(telemetryTopic) ?? []).filter(
      ({ uuid, status }) =>
        live.scope.devices.includes(uuid) && (status.state === 'lost' || status.state === 'restarting'),
    ),
  );

  async function findCounter(): Promise<void> {
    view.picker = true;
    await tick();
    picker?.focus();
  }

  useCommands('Live', [
    { title: 'Find a counter or a group', keys: ['G'], run: findCounter },
    { title: 'Show or hide the picker', keys: ['B'], run: () => (view.picker = !view.picker) },
  ]);
</script>

{#if live.device}
  <Welcome simulated={live.device.simulated} />
  <div class="toolbar">
    <IconButton
      icon="sidebar"
      label="Counter picker"
      aria-pressed={view.picker}
      onclick={() => (view.picker = !view.picker)}
    />
    <DeviceChoice {live} />
    {#if live.catalogue}<StreamControls {live} />{/if}
    <span class="spacer"></span>
    {#if live.mayStream}<RecordControl {selection} {shown} />{/if}
  </div>
  <div class="columns">
    {#if view.picker}
      <section class="picker" aria-label="Counter picker">
        <button class="skip" onclick={() => content?.focus()}>Skip the picker</button>
        {#if live.catalogue}
          {#if session.isViewer}
            <p class="notice small">
              As a viewer you can plan here, but not change what is streamed. Tracks has every streamed counter.
            </p>
          {/if}
          <CounterPicker
            catalogue={live.catalogue}
            catalogues={live.catalogues}
            sampling="time"
            bind:this={picker}
            bind:counters={() => live.counters, (counters) => live.select(counters)}
          />
        {:else if live.device.unavailable.counters ?? live.catalogueLoad.error}
          <div class="unavailable stack">
            <h2>No counters on this device</h2>
            <ErrorNotice tone="warning" error={live.device.unavailable.counters ?? live.catalogueLoad.error} />
          </div>
        {:else}
          <Loading message="Reading the catalogue" />
        {/if}
      </section>
    {/if}
    <div class="content" tabindex="-1" bind:this={content}>
      <Sharing {live} />
      {#if !live.obstacles}
        <ErrorNotice
          error={live.request.error ?? streamProblem}
          onretry={live.mayStream ? () => live.stream() : undefined}
        />
      {/if}
      {#each troubledCards as { uuid, name, status } (uuid)}
        <ErrorNotice tone="warning" error={{ message: `${name}: ${status.message}` }} />
      {/each}
      {#if live.passes.length > 1}<Passes {live} />{/if}
      <MissingTracks {live} />
      {#if samplesStalls}
        <Tabs label="Views" tabs={VIEWS} bind:selected={view.show}>
          {#if view.show === 'stalls'}
            <Stalls
              device={live.device.uuid}
              tile={typeof live.scope.tile === 'number' ? live.scope.tile : undefined}
            />
          {:else}
            <LiveTimeline {live} bind:selection bind:shown />
          {/if}
        </Tabs>
      {:else}
        <LiveTimeline {live} bind:selection bind:shown />
      {/if}
    </div>
  </div>
{:else}
  <NoGpu />
{/if}

<style>
  @media (width >= 1100px) {
    .toolbar {
      flex-wrap: nowrap;
    }
  }
  .columns {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .picker {
    display: flex;
    flex: 0 0 clamp(308px, 20%, 400px);
    flex-direction: column;
    min-width: 0;
    border-right: 1px solid var(--border);
    background: var(--surface);
  }
  .unavailable {
    padding: 12px;
  }
  .content {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: none;
  }
</style>
