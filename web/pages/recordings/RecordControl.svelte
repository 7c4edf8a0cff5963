<!-- @component Starts and stops a recording of the live view, and saves its past. -->
<script lang="ts">
  import {
    libraryTopic,
    pauseTrace,
    saveLiveRange,
    startRecording,
    stopRecording,
  } from '../../../shared/api/recordings.ts';
  import { getStatistics, getTimeline } from '../../../shared/api/timeline.ts';
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { LIVE } from '../../../shared/protocol/messages.ts';
  import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
  import { formatDuration } from '../../../shared/base/units.ts';
  import { api } from '../../core/api.ts';
  import { topic } from '../../core/state.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { router } from '../../core/router.svelte.ts';
  import { session } from '../../core/session.svelte.ts';
  import { orToast, toasts } from '../../ui/toasts.svelte.ts';
  import { resolutionText } from './describe.ts';
  import { libraryHref, recordingHref } from '../../core/links.ts';

  const RECENT_NS = 60e9;

  const { selection, shown }: { selection: TimeRange | null; shown: string[] } = $props();
  let waiting = $state(false);
  let nowMs = $state(Date.now());

  const library = $derived(topic(libraryTopic));
  const active = $derived(
    library.active.findLast(({ owner, followsLive }) => followsLive && owner === session.info?.user.name),
  );
  const others = $derived(library.active.filter((recording) => recording !== active));
  const traces = $derived(
    library.active.filter(({ owner, paused }) => paused !== undefined && owner === session.info?.user.name),
  );
  const isPaused = $derived(traces.every(({ paused }) => paused));
  const elapsed = $derived(active && Math.max(0, Math.floor((nowMs - active.startedMs) / 1000)));
  const saveTitle = $derived(selection ? 'Save selection' : 'Save last minute');

  async function act(work: () => Promise<RecordingInfo>, told?: (info: RecordingInfo) => string): Promise<void> {
    waiting = true;
    const info = await orToast(work());
    waiting = false;
    if (info && told)
      toasts.show(told(info), { action: { label: 'Open', run: () => router.go(recordingHref(info.id)) } });
  }

  function toggle(): Promise<void> {
    if (!active) return act(() => api.call(startRecording, { watched: shown }));
    return act(
      () => api.call(stopRecording, { id: active.id, watched: shown }),
      ({ name }) => `Saved ${name}.`,
    );
  }

  /** The ranks of a job pause together. */
  function togglePause(): Promise<unknown> {
    return orToast(Promise.all(traces.map(({ id }) => api.call(pauseTrace, { id, paused: !isPaused }))));
  }

  async function recentRange(): Promise<TimeRange> {
    const { startNs, endNs } = await api.call(getTimeline, { source: LIVE });
    return { startNs: Math.max(startNs, endNs - RECENT_NS), endNs };
  }

  function save(): Promise<void> {
    // The recording itself may be longer, by the samples and episodes that reach into the range.
    let range: TimeRange;
    return act(
      async () => {
        ({ range } = await api.call(getStatistics, {
          source: LIVE,
          series: [],
          ...(selection ?? (await recentRange())),
        }));
        return api.call(saveLiveRange, { ...range, watched: shown });
      },
      (info) => `Saved ${formatDuration(range.endNs - range.startNs)} ${resolutionText(info)}.`,
    );
  }

  $effect(() => {
    if (!active) return;
    const timer = setInterval(() => (nowMs = Date.now()), 500);
    return () => clearInterval(timer);
  });

  let watched: string | undefined;
  $effect(() => {
    const { failure } = library;
    if (failure && failure.id === watched) toasts.show(failure.message, { tone: 'danger' });
    watched = active?.id;
  });

  useCommands('Live', [
    { title: 'Start or stop recording', keys: ['R'], run: toggle, enabled: () => !waiting },
    { title: 'Save the selection, or the last minute', run: save, enabled: () => !waiting },
  ]);
</script>

{#if others.length > 0}
  <a
    class="small"
    href={others.length > 1 ? libraryHref : recordingHref(others[0].id)}
    title={others.map(({ name, owner }) => `${name}, started by ${owner}`).join('\n')}
  >
    {others.length > 1 ? `${others.length} other recordings` : `${others[0].owner} is recording`}
  </a>
{/if}
{#if traces.length > 0}
  <button title={traces.map(({ name }) => name).join('\n')} onclick={togglePause}>
    {isPaused ? 'Resume trace' : 'Pause trace'}
  </button>
{/if}
<button disabled={waiting} title={active ? `${active.name} (R)` : 'Record at full rate (R)'} onclick={toggle}>
  <span class={['mark', { active }]} aria-hidden="true"></span>
  {#if elapsed === undefined}
    Record
  {:else}
    Stop recording <span class="number">{Math.floor(elapsed / 60)}:{String(elapsed % 60).padStart(2, '0')}</span>
  {/if}
</button>
<button disabled={waiting} title="Keep it as a recording, at the resolution that is still held" onclick={save}>
  {saveTitle}
</button>

<style>
  .mark {
    width: 9px;
    height: 9px;
    border-radius: 50%;
    background: var(--danger);
  }
  .mark.active {
    border-radius: 1px;
  }
</style>
