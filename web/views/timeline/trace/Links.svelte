<!-- @component The picked event with its full name, and buttons that lead to the spans that it is tied to. -->
<script lang="ts">
  import { greatest, group, least } from 'd3-array';
  import { isWork } from '../../../../shared/model/sink.ts';
  import { sumOf } from '../../../../shared/base/numbers.ts';
  import { formatDuration, plural } from '../../../../shared/base/units.ts';
  import type { TrackSpan } from '../../../../shared/model/timeline.ts';
  import { MAX_FLOWS } from '../../../../shared/trace/explanation.ts';
  import KernelName from '../../explanation/KernelName.svelte';
  import { activityTrackId, type Idle } from '../activity.ts';
  import EventFacts from '../EventFacts.svelte';
  import type { TimelineEvent, TimelineModel } from '../model.svelte.ts';
  import { spanLabel } from '../text.ts';

  const { model, event }: { model: TimelineModel; event: TimelineEvent } = $props();
  const MAX_LISTED = 3;

  const lengthOf = ({ startNs, endNs }: TrackSpan): number => endNs - startNs;
  const work = $derived(model.flows.flatMap((flow) => flow.work));
  /** The longest of each name. */
  const longest = $derived(
    [
      ...group(
        work.toSorted((a, b) => lengthOf(b) - lengthOf(a)),
        spanLabel,
      ).values(),
    ]
      .slice(0, MAX_LISTED)
      .map(([first]) => first),
  );

  /** The host's span that an idle stretch is charged to, and the work that ended it. */
  function endsOf(idle: Idle): { cause?: TrackSpan; next?: TrackSpan } {
    const { spans } = model.data.annotations;
    const overlap = ({ startNs, endNs }: TrackSpan): number =>
      Math.min(endNs, idle.endNs) - Math.max(startNs, idle.startNs);
    const own = spans.filter((span) => isWork(span) && activityTrackId(span, 'idle') === idle.track);
    const named = spans.filter(
      (span) => span.kind === 'host' && span.name === idle.name && span.rank === own[0]?.rank && overlap(span) > 0,
    );
    const later = own.filter(({ startNs }) => startNs >= idle.endNs - 1);
    return { cause: greatest(named, overlap), next: least(later, ({ startNs }) => startNs) };
  }
</script>

{#snippet link(span: TrackSpan)}
  <button class="link" onclick={() => model.goTo(span)}><span class="truncate">{spanLabel(span)}</span></button>
{/snippet}

<EventFacts {event} inline>
  {#snippet name({ name })}<KernelName {name} />{/snippet}
  {#if 'cause' in event}
    {const { cause, next } = $derived(endsOf(event))}
    <p class="row">
      {#if cause}<span class="muted">The host was in</span>{@render link(cause)}{/if}
      {#if next}<span class="muted">The next work was</span>{@render link(next)}{/if}
    </p>
  {:else if 'count' in event && isWork(event) && model.flows.length > 0}
    {const { launch, callers } = $derived(model.flows[0])}
    <p class="row">
      <span class="muted">Launched {formatDuration(Math.max(0, event.startNs - launch.startNs))} earlier by</span>
      {@render link(launch)}
      {#each callers as caller, position (position)}<span class="muted">in</span>{@render link(caller)}{/each}
    </p>
  {:else if work.length > 0}
    <p class="row">
      <span class="muted">
        {model.flows.length < MAX_FLOWS ? 'It launched' : `Its first ${MAX_FLOWS} launches ran`}
        {plural(work.length, 'command')}, {formatDuration(sumOf(work, lengthOf))} on the GPU{work.length >
        longest.length
          ? ', such as'
          : ':'}
      </span>
      {#each longest as span, position (position)}{@render link(span)}{/each}
    </p>
  {:else if 'count' in event && event.count > 1}
    <p><button class="link" onclick={() => model.reveal(event)}>Zoom in to tell them apart</button></p>
  {/if}
</EventFacts>

<style>
  .row {
    flex-wrap: wrap;
    gap: 0 8px;
  }
  .truncate {
    max-width: 46ch;
  }
</style>
