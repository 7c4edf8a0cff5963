<!-- @component The last day's throttle episodes, each a link to its moment on the timeline. -->
<script lang="ts">
  import { MAX_EPISODES, listEpisodes } from '../../../shared/api/telemetry.ts';
  import type { Span } from '../../../shared/model/sink.ts';
  import { formatQuantity } from '../../../shared/telemetry/text.ts';
  import { NO_VALUE, formatDuration } from '../../../shared/base/units.ts';
  import { locationLabel } from '../../core/device-names.ts';
  import { href } from '../../core/router.svelte.ts';
  import { wallClock } from '../../views/timeline/clock.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import DataTable from '../../ui/DataTable.svelte';
  import Stacked from './Stacked.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import { pathOf, type CardLocation } from './locations.ts';

  const { locations }: { locations: CardLocation[] } = $props();

  const REFRESH_MS = 2000;
  const MIN_MARGIN_NS = 5e9;
  type Episode = Span<number> & { location: CardLocation };

  const day = load((signal) => api.call(listEpisodes, {}, { signal }));
  $effect(() => {
    const refresh = (): unknown => day.running || day.run((signal) => api.call(listEpisodes, {}, { signal }));
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  });
  const clock = $derived(wallClock(day.value?.wallOriginMs ?? 0));
  const episodes = $derived(
    (day.value?.episodes ?? []).flatMap((span): Episode[] => {
      const location = locations.find(({ card, tile }) => card.uuid === span.device && tile === span.tile);
      return location ? [{ ...span, location }] : [];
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
        locationLabel({ device: location.card.uuid, tile: location.tile }) + (lane ? ` (${lane} clock)` : ''),
    },
    { title: 'Cause', value: ({ name }) => name },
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

<div class="episodes">
  <Stacked>
    <DataTable
      label="Throttle episodes"
      rows={episodes}
      {columns}
      sort={{ by: 'Began', descending: true }}
      pageSize={20}
      empty={day.value ? 'No throttling was seen.' : 'Looking for throttling…'}
    />
  </Stacked>
</div>
{#if day.value?.episodes.length === MAX_EPISODES}
  <p class="muted small">These are the latest {MAX_EPISODES}. Earlier ones are on each tile’s timeline.</p>
{/if}
<ErrorNotice error={day.error} />

<style>
  p {
    padding: 8px;
  }
  @media (width < 860px) {
    .episodes {
      --stacked-inset: 8px;
    }
    .episodes :global {
      td:nth-child(4)::before {
        content: 'for ';
      }
      td:nth-child(5)::before {
        content: 'from ';
      }
      td:nth-child(6)::before {
        content: 'down to ';
      }
    }
  }
</style>
