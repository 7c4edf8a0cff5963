<!-- @component The last day's throttle episodes, each a link to its moment on the timeline. -->
<script lang="ts">
  import type { TrackSpan } from '../../../shared/model/timeline.ts';
  import { LIVE } from '../../../shared/protocol/messages.ts';
  import { formatQuantity } from '../../../shared/telemetry/text.ts';
  import { NO_VALUE, formatDuration, plural } from '../../../shared/base/units.ts';
  import { href } from '../../core/router.svelte.ts';
  import { wallClock } from '../../views/timeline/clock.ts';
  import { Subscription } from '../../views/timeline/subscription.svelte.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import { pathOf, locationTitle, type CardLocation } from './locations.ts';

  const { locations }: { locations: CardLocation[] } = $props();

  const DAY_NS = 86_400e9;
  const MIN_MARGIN_NS = 5e9;
  type Episode = TrackSpan & { location: CardLocation };

  const day = new Subscription(LIVE, () => ({
    series: [],
    range: { start: 0, end: DAY_NS },
    pixels: 4096,
    follow: true,
  }));
  const clock = $derived(wallClock(day.index?.wallOriginMs ?? 0));
  const episodes = $derived(
    day.annotations.spans.flatMap((span): Episode[] => {
      const location = locations.find(({ card, tile }) => card.uuid === span.device && tile === span.tile);
      const recent = span.endNs > (day.extent?.endNs ?? 0) - DAY_NS;
      return span.kind === 'throttle' && recent && location ? [{ ...span, location }] : [];
    }),
  );

  function link({ location, startNs, endNs }: Episode): string {
    const marginNs = Math.max(MIN_MARGIN_NS, (endNs - startNs) / 2);
    return href(pathOf(location), { range: [Math.round(startNs - marginNs), Math.round(endNs + marginNs)] });
  }

  function clockColumn(title: string, detail: string): TableColumn<Episode> {
    const value = ({ details }: Episode): number => Number(details?.[detail]);
    const format = (episode: Episode): string =>
      Number.isNaN(value(episode)) ? NO_VALUE : formatQuantity('actualFrequency', value(episode));
    return { title, value, format, numeric: true };
  }

  const columns: TableColumn<Episode>[] = [
    { title: 'Began', value: ({ startNs }) => startNs, cell: began },
    {
      title: 'Where',
      value: ({ location, details, lane = details?.clock }) =>
        locationTitle(location) + (lane ? ` (${lane} clock)` : ''),
    },
    {
      title: 'Cause',
      value: ({ name, count }) => (count > 1 ? `${name}, and ${plural(count - 1, 'more episode')} close by` : name),
    },
    numberColumn(
      'Lasted',
      ({ startNs, endNs }) => endNs - startNs,
      (ns) => formatDuration(ns, 2),
    ),
    clockColumn('Requested', 'requestedMHz'),
    clockColumn('Lowest', 'lowestMHz'),
  ];
</script>

{#snippet began(episode: Episode)}
  <a href={link(episode)} title={clock.caption({ start: episode.startNs, end: episode.endNs })}>
    {clock.format(episode.startNs, 1e9)}
  </a>
{/snippet}

<DataTable
  label="Throttle episodes"
  rows={episodes}
  {columns}
  sort={{ by: 'Began', descending: true }}
  pageSize={20}
  empty="No throttling was seen."
/>
