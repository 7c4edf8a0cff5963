<script lang="ts">
  import { lengthOf, valueAt } from '../../ui/canvas/interval.ts';
  import { cssColorOf } from '../../ui/canvas/palette.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import { deepestIn } from './activity.ts';
  import { REACH_PX } from './hit.ts';
  import type { TimelineModel } from './model.svelte.ts';
  import { modes, type Mode } from './plot.ts';
  import { firstFrom, pointNear, pointOf } from './points.ts';
  import type { Track } from './track.ts';
  import type { Scene } from './scene.ts';
  import { domainLabels, pointText } from './text.ts';

  /** `scene` comes at a pace that can be read. */
  const { model, track, scene }: { model: TimelineModel; track: Track; scene: Scene } = $props();
  const range = $derived(scene.range);
  const chart = $derived(scene.charts.get(track.id));

  const series = $derived(track.kind === 'series' ? track.series : undefined);
  const isLoading = $derived(!scene.received.includes(track.id));
  const hasScale = $derived(series !== undefined && series.aggregation !== 'or');
  const queue = $derived(track.kind === 'queue' ? scene.activity?.get(track.id) : undefined);
  const [low, high] = $derived.by(() => {
    if (queue) return [0, deepestIn(queue, range.start, range.end)];
    return chart && hasScale ? domainLabels(chart.domain, chart.unit) : [];
  });

  /** Under the crosshair; without one, the last in view. */
  const point = $derived.by(() => {
    const { pointer } = model.viewport;
    if (!chart) return undefined;
    const { points, bucketNs } = chart;
    if (pointer !== null) return pointNear(points, valueAt(range, pointer), (REACH_PX * lengthOf(range)) / model.width);
    return pointOf(points, Math.max(0, firstFrom(points, range.end + bucketNs) - 1));
  });

  /** Samples take a moment to arrive, so a series has only stopped once they are this late. */
  const LATE_NS = 2e9;
  const stopped = $derived.by(() => {
    const { pointer } = model.viewport;
    const lateAfterNs = Math.max(LATE_NS, 3 * (series?.periodNs ?? Infinity), lengthOf(range) / 50);
    return (
      pointer === null &&
      point !== undefined &&
      point.time === chart?.points.time.at(-1) &&
      range.end - point.time > lateAfterNs
    );
  });
</script>

<div class="label" role="group" aria-label={track.title} style:--color={series && cssColorOf(series.name)}>
  <div class={['text', track.kind]}>
    <span class="truncate" title={[track.title, series?.group, series?.description].filter(Boolean).join('\n')}>
      {track.title}
    </span>
    {#if series}
      <strong class="truncate" data-testid="value">
        {#if chart}{pointText(series, chart.unit, point)}{:else}<span class="muted small">
            {isLoading ? 'loading' : 'no samples in view'}
          </span>{/if}
        {#if stopped}<span class="muted small">when last sampled</span>{/if}
        {#if model.tracks.modeOf(series) === 'delta'}<span class="badge">delta</span>{/if}
      </strong>
    {/if}
  </div>
  {#if hasScale || queue}<div class="domain muted"><span>{high}</span><span>{low}</span></div>{/if}
  <div class="actions">
    {#if series && hasScale}
      <select
        aria-label="Mode of {track.title}"
        value={model.tracks.modeOf(series)}
        onchange={({ currentTarget }) => model.tracks.setMode(series, currentTarget.value as Mode)}
      >
        {#each modes as mode (mode)}<option>{mode}</option>{/each}
      </select>
    {/if}
    <IconButton
      icon="pin"
      label="Pin {track.title}"
      aria-pressed={model.tracks.isPinned(track.id)}
      onclick={() => model.tracks.togglePin(track.id)}
    />
    <IconButton icon="close" label="Hide {track.title}" onclick={() => model.tracks.setShown([track.id], false)} />
  </div>
</div>

<style>
  .label {
    --control-height: 24px;
    position: relative;
    display: flex;
    gap: 4px;
    width: var(--label-width);
    height: 100%;
    padding: 0 6px 0 12px;
    border: solid var(--border);
    border-width: 0 1px 1px 0;
    /* Its figures change several times a second, which must not lay out the page. */
    contain: strict;
  }
  .truncate {
    overflow: clip;
  }
  .label::before {
    content: '';
    position: absolute;
    inset: 6px auto 6px 0;
    width: 3px;
    border-radius: 0 2px 2px 0;
    background: var(--color);
  }
  .text {
    display: flex;
    flex: 1;
    flex-direction: column;
    justify-content: center;
    min-width: 0;
    line-height: 1.3;
  }
  /* A row of nested calls may be taller than the screen. */
  .spans {
    max-height: 24px;
  }
  .text > span {
    font-size: 12px;
  }
  strong .muted {
    font-weight: 400;
  }
  .domain {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    padding: 2px 0 1px;
    font-size: 10px;
    text-align: right;
    white-space: nowrap;
  }
  .actions {
    position: absolute;
    right: 2px;
    bottom: 0;
    display: flex;
    background: var(--surface);
    font-size: 12px;
  }
  /* Unlike a transparent one, an empty box adds nothing to the painting of each frame. */
  .label:not(:hover) .actions:not(:focus-within) {
    height: 0;
    overflow: clip;
  }
</style>
