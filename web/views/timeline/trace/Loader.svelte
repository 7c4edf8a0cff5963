<!-- @component Fetches the activity of what is in view and the flows of the picked span, for the model. -->
<script lang="ts">
  import { isWork } from '../../../../shared/model/sink.ts';
  import { getActivity, getFlows } from '../../../../shared/api/explain.ts';
  import { socketLimits } from '../../../../shared/base/limits.ts';
  import { api } from '../../../core/api.ts';
  import { loadInTurn } from '../../explanation/load-in-turn.svelte.ts';
  import { load } from '../../../core/task.svelte.ts';
  import { scaled, valueAt } from '../../../ui/canvas/interval.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import { activityTrackId, type Activity } from '../activity.ts';
  import { timeRangeOf } from '../hit.ts';
  import type { TimelineModel } from '../model.svelte.ts';
  import { paced } from '../paced.svelte.ts';

  const { model }: { model: TimelineModel } = $props();

  const PACE_MS = { following: 1000, moving: 250 };
  /** In screenfuls, so that a pan has something to draw while the next answer is on its way. */
  const REACH = 3;

  const start = $derived(model.viewport.range.start);
  const end = $derived(model.viewport.range.end);
  const range = paced(
    () => ({ start, end }),
    () => (model.viewport.following ? PACE_MS.following : PACE_MS.moving),
  );
  const isShown = $derived(
    [...model.pinnedRows, ...model.rows].some(({ kind }) => kind === 'idle' || kind === 'queue'),
  );

  const activity = loadInTurn(
    () => range.current,
    () => model.viewport.following,
    async (shown, signal) => {
      if (!isShown) return;
      // Live data is worked out from a limited number of spans, which should be those in view.
      const reach = model.live ? 1 : REACH;
      const wanted = timeRangeOf(scaled(shown, reach, valueAt(shown, 0.5)));
      const pixels = Math.max(1, Math.min(socketLimits.pixels, Math.round(reach * model.width)));
      const { gpus, sinceNs } = await api.call(getActivity, { source: model.source, ...wanted, pixels }, { signal });
      model.activity = new Map(
        gpus.flatMap((gpu) => {
          const track = activityTrackId(gpu, 'idle');
          const idle = gpu.idle.map((stretch) => ({
            ...stretch,
            track,
            isCut: stretch.startNs <= wanted.startNs || stretch.endNs >= wanted.endNs,
          }));
          const known: Activity = { ...wanted, idle, queueDepth: gpu.queueDepth, sinceNs };
          return [track, activityTrackId(gpu, 'queue')].map((id) => [id, known] as const);
        }),
      );
    },
  );

  /** As text, since each update of live data brings the same span as a new object. */
  const asked = $derived.by(() => {
    const span = model.picked;
    if (!span || !('count' in span) || span.count > 1 || !(isWork(span) || span.kind === 'host')) return undefined;
    return JSON.stringify({ track: span.track, startNs: span.startNs, endNs: span.endNs });
  });
  const flows = load(async (signal) => {
    model.flows = [];
    if (!asked) return;
    const span = JSON.parse(asked) as { track: string; startNs: number; endNs: number };
    model.flows = (await api.call(getFlows, { source: model.source, ...span }, { signal })).flows;
  });
</script>

<ErrorNotice error={activity.error ?? flows.error} />
