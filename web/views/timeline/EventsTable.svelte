<script lang="ts">
  import { formatDuration } from '../../../shared/base/units.ts';
  import type { Interval } from '../../ui/canvas/interval.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import type { TableColumn } from '../../ui/table.ts';
  import type { TimelineEvent, TimelineModel } from './model.svelte.ts';
  import { gapLabel, spanLabel } from './text.ts';

  const { model, range }: { model: TimelineModel; range: Interval } = $props();

  const rows = $derived(
    model.eventsOf(model.data).filter(({ startNs, endNs }) => endNs >= range.start && startNs <= range.end),
  );

  function describe(event: TimelineEvent): { name: string; kind: string; location?: string } {
    if ('text' in event) return { name: event.text, kind: 'mark' };
    if ('cause' in event) return { name: event.name, kind: 'idle' };
    const { device, tile } = event;
    const location = device === null ? undefined : model.tracks.nameOf({ device, tile });
    if ('reason' in event) return { name: `${gapLabel(event)} (${event.message})`, kind: 'gap', location };
    return { name: spanLabel(event), kind: `${event.kind} (${event.provenance})`, location };
  }

  const columns: TableColumn<TimelineEvent>[] = [
    { title: 'Event', value: (event) => describe(event).name },
    { title: 'Kind', value: (event) => describe(event).kind },
    { title: 'Location', value: (event) => describe(event).location },
    {
      title: 'Start',
      value: ({ startNs }) => startNs,
      format: ({ startNs }) => model.clock.format(startNs, model.pixelNs),
      numeric: true,
    },
    {
      title: 'Duration',
      value: ({ startNs, endNs }) => endNs - startNs,
      format: ({ startNs, endNs }) => formatDuration(endNs - startNs),
      numeric: true,
    },
  ];
</script>

<DataTable
  label="Events"
  {rows}
  {columns}
  sort={{ by: 'Start' }}
  empty="No kernels, throttling, gaps or marks in this range."
  onselect={(event) => model.reveal(event, event)}
/>
