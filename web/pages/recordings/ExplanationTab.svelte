<script lang="ts">
  import type { TimeRange } from '../../../shared/model/timeline.ts';
  import { rangeHref } from '../../core/links.ts';
  import { href, router } from '../../core/router.svelte.ts';
  import { load } from '../../core/task.svelte.ts';
  import { toField } from '../../ui/canvas/marks.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import { intervalOf } from '../../views/timeline/hit.ts';
  import HeaviestKernels from './HeaviestKernels.svelte';
  import RangeBar from './RangeBar.svelte';

  interface Props {
    id: string;
    range?: TimeRange;
    /** Whether its kernels may have counters or energy. */
    measured: boolean;
    onclear: () => void;
  }
  const { id, range, measured, onclear }: Props = $props();
  const code = load(() => import('../../views/explanation/Explanation.svelte'));

  const stepHref = (step: TimeRange): string =>
    href(['recordings', id], { tab: 'explanation', selection: toField(intervalOf(step)) });
  const verdictHref = (judged: number): string =>
    href(['recordings', id], { tab: 'verdict', judged, selection: range && toField(intervalOf(range)) });
  const searchHref = (name: string): string =>
    href(['recordings', id], { tab: 'timeline', find: name, range: range && toField(intervalOf(range)) });
</script>

{#if range}
  <RangeBar {range} {onclear}><a class="button" href={rangeHref(id, range)}>Show it on the timeline</a></RangeBar>
{/if}
<div class="card-page">
  <Loaded task={code}>
    {#snippet children({ default: Explanation })}
      <Explanation
        source={id}
        {range}
        onshow={(worst) => router.go(rangeHref(id, worst))}
        onstep={(step) => router.go(stepHref(step))}
        onfind={(name) => router.go(searchHref(name))}
      >
        {#if measured}<HeaviestKernels {id} {range} {verdictHref} />{/if}
      </Explanation>
    {/snippet}
  </Loaded>
</div>
