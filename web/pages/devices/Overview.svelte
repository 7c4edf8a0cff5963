<!-- @component Every card and tile on one screen, and the day's throttle episodes. -->
<script lang="ts">
  import * as z from 'zod';
  import { LIVE } from '../../../shared/protocol/messages.ts';
  import { findOutliers } from '../../../shared/telemetry/outliers.ts';
  import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
  import { headline, type Headline } from '../../../shared/telemetry/summary.ts';
  import { urlState } from '../../core/router.svelte.ts';
  import { Subscription } from '../../views/timeline/subscription.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Episodes from './Episodes.svelte';
  import OverviewRow from './OverviewRow.svelte';
  import { locationsOf } from './locations.ts';
  import { SPARK_POINTS, sparkValues } from './spark.ts';

  const { cards }: { cards: CardTelemetry[] } = $props();

  const TRENDS: [seconds: number, title: string][] = [
    [60, '1 min'],
    [600, '10 min'],
    [3600, '1 h'],
    [86_400, '24 h'],
  ];
  const SPARKED: Headline[] = ['actualFrequency', 'utilization', 'power', 'temperature'];
  const view = urlState({ trend: z.literal(TRENDS.map(([seconds]) => seconds)).default(60) });

  const locations = $derived(cards.flatMap(locationsOf));
  const outliers = $derived(findOutliers(cards));
  const wanted = $derived(
    locations.flatMap(({ card, tile }) => SPARKED.map((quantity) => headline(card, tile, quantity).series)),
  );
  const trends: Subscription = new Subscription(LIVE, () => ({
    series: trends.index?.series.filter(({ id }) => wanted.includes(id)) ?? [],
    range: { start: 0, end: view.trend * 1e9 },
    pixels: 8 * SPARK_POINTS,
    follow: true,
  }));

  function trendOf(series: string, keep: 'min' | 'max'): number[] {
    return sparkValues(trends.caches[series], trends.extent?.endNs ?? 0, view.trend * 1e9, keep);
  }
</script>

<div class="page stack">
  <div class="row">
    <h2>Cards and tiles</h2>
    <span class="spacer"></span>
    <span class="muted small" aria-hidden="true">Sparklines cover</span>
    <Segmented label="Sparklines cover" options={TRENDS} bind:value={view.trend} />
  </div>
  <ErrorNotice error={trends.error} />
  <div class="card sheet">
    <table aria-label="Cards and tiles">
      <thead>
        <tr>
          <th scope="col">Device</th>
          <th scope="col" class="number">Requested clock</th>
          <th scope="col" class="number">Actual clock</th>
          <th scope="col" class="number">Utilization</th>
          <th scope="col" class="number">Power</th>
          <th scope="col" class="number">Temperature</th>
          <th scope="col" class="number">Memory</th>
        </tr>
      </thead>
      <tbody>
        {#each locations as location (`${location.card.uuid} ${location.tile}`)}
          {const own = $derived(
            outliers.filter(({ device, tile }) => device === location.card.uuid && tile === location.tile),
          )}
          <OverviewRow {location} outliers={own} {trendOf} stepNs={(view.trend * 1e9) / SPARK_POINTS} />
        {/each}
      </tbody>
    </table>
  </div>
  <h2>Throttling in the last 24 hours</h2>
  <div class="card sheet"><Episodes {locations} /></div>
</div>

<style>
  .page {
    position: relative;
    flex: 1;
    min-height: 0;
    padding: 12px;
    overflow: auto;
  }
  .page > h2 {
    margin-top: 8px;
  }
  .sheet {
    position: relative;
    flex: none;
    padding: 0;
    overflow-x: auto;
    --sparkline-width: clamp(64px, 17vw - 154px, 220px);
  }
  th:first-child {
    width: 100%;
  }
  th {
    padding-inline: 8px;
  }
  @media (width < 860px) {
    .row {
      flex-wrap: wrap;
    }
    h2 {
      width: 100%;
    }
    thead {
      display: none;
    }
  }
</style>
