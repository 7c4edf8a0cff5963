<script lang="ts">
  import type { TimeRange } from '../../../../shared/model/timeline.ts';
  import type { Interval } from '../../../ui/canvas/interval.ts';
  import Explanation from '../../explanation/Explanation.svelte';
  import { timeRangeOf } from '../hit.ts';
  import type { TimelineModel } from '../model.svelte.ts';

  const { model, range }: { model: TimelineModel; range: Interval } = $props();
  const reveal = (wanted: TimeRange): void => model.reveal(wanted);
</script>

<div>
  <Explanation
    source={model.source}
    range={timeRangeOf(range)}
    follows={model.viewport.following}
    judged={!model.picked}
    onshow={reveal}
    onstep={reveal}
    onfind={(name) => (model.settings.find = name)}
  />
</div>

<style>
  div {
    flex: 1 0 auto;
    padding: 8px 10px;
    background: var(--background);
  }
</style>
