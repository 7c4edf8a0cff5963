<!-- @component Everything about one thread table. It fills its parent, and keeps its zoom and selection in the URL. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Threads } from '../../../shared/threads/model.ts';
  import type { ThreadOverview } from '../../../shared/threads/overview.ts';
  import type { RegionCost } from '../../../shared/threads/regions.ts';
  import { plural } from '../../../shared/base/units.ts';
  import { load } from '../../core/task.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import { analyze } from './analysis.ts';
  import LinkedViews from './LinkedViews.svelte';

  interface Props extends Partial<Threads> {
    /** Shown until the table has come and has been analysed. */
    overview?: ThreadOverview;
    /** The user asked to see these lines of the source. */
    onlines?: (first: number, last: number) => void;
    /** What the regions cost the selected threads, or all when none is selected. */
    oncosts?: (costs: RegionCost[]) => void;
    /** The launch's counters, for a panel below the lanes. */
    counters?: Snippet;
  }
  const { table, context, findings, overview, onlines, oncosts, counters }: Props = $props();
  const analysis = load(async (signal) => table && analyze({ table, context, findings }, signal));
  const model = $derived(analysis.running ? undefined : analysis.value);
  const shown = $derived(model ?? overview);
</script>

{#if analysis.error}
  <ErrorNotice error={analysis.error} />
{:else if !shown}
  <Loading message="Analysing the threads" />
{:else if shown.headline.invalid < shown.headline.count}
  {#key overview ?? model}
    <LinkedViews {shown} {onlines} {oncosts} {counters} />
  {/key}
{:else}
  <EmptyState
    title="No valid records"
    message="{plural(
      shown.headline.count,
      'record',
    )}, and none has an end after its start. Check that the kernel writes both, and that they are not swapped."
  />
{/if}
