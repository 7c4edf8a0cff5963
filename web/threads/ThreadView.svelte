<!-- @component Everything about one thread table. It fills its parent, and keeps its zoom and selection in the URL. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { LaunchContext } from '../../shared/threads/context.ts';
  import type { Finding } from '../../shared/threads/finding.ts';
  import { findingsOf } from '../../shared/threads/findings/all.ts';
  import type { RegionCost } from '../../shared/threads/regions.ts';
  import type { ThreadTable } from '../../shared/threads/table.ts';
  import { plural } from '../../shared/units.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import LinkedViews from './LinkedViews.svelte';
  import { modelOf } from './model.ts';

  interface Props {
    table: ThreadTable;
    context?: LaunchContext;
    /** Those of a run, which had repeats to confirm them. Without them, the table's own are shown. */
    findings?: Finding[];
    /** The user asked to see these lines of the source. */
    onlines?: (first: number, last: number) => void;
    /** What the regions cost the selected threads, or all when none is selected. */
    oncosts?: (costs: RegionCost[]) => void;
    /** The launch's counters, for a panel below the lanes. */
    counters?: Snippet;
  }
  const { table, context, findings, onlines, oncosts, counters }: Props = $props();
  const model = $derived(modelOf(table, context));
</script>

{#if model.valid.length > 0}
  {#key model}
    <LinkedViews {model} findings={findings ?? findingsOf(model)} {onlines} {oncosts} {counters} />
  {/key}
{:else}
  <EmptyState
    title="No valid records"
    message="{plural(
      table.start.length,
      'record',
    )}, and none has an end after its start. Check that the kernel writes both, and that they are not swapped."
  />
{/if}
