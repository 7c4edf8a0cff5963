<!-- @component One card or tile: its timeline, sensors, processes, clocks and identity. -->
<script lang="ts">
  import * as z from 'zod';
  import { isEpisode } from '../../../shared/model/sink.ts';
  import { LIVE } from '../../../shared/protocol/messages.ts';
  import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
  import { chartedSeries } from '../../../shared/telemetry/summary.ts';
  import { locationName } from '../../../shared/telemetry/text.ts';
  import { useCommands } from '../../core/commands.svelte.ts';
  import { href, router, urlState } from '../../core/router.svelte.ts';
  import Timeline from '../../views/timeline/Timeline.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import ProvenanceBadge from '../../ui/ProvenanceBadge.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import Frequency from './Frequency.svelte';
  import IdentityTree from './IdentityTree.svelte';
  import { deviceTitle } from '../../core/device-names.ts';
  import LocationState from './LocationState.svelte';
  import { pathOf, locationsOf, type CardLocation } from './locations.ts';
  import Processes from './Processes.svelte';
  import Sensors from './Sensors.svelte';

  const { location, cards }: { location: CardLocation; cards: CardTelemetry[] } = $props();
  const { card, tile } = $derived(location);

  const tabs = [
    { id: 'timeline', title: 'Timeline' },
    { id: 'sensors', title: 'Sensors' },
    { id: 'processes', title: 'Processes' },
    { id: 'frequency', title: 'Frequency' },
    { id: 'identity', title: 'Identity' },
  ] as const;
  const view = urlState({ tab: z.enum(tabs.map(({ id }) => id)).default('timeline') });

  // By value, so that each second's readings do not make the timeline choose its tracks again.
  const chartedKey = $derived(JSON.stringify(chartedSeries(card, tile)));
  const uuid = $derived(card.uuid);

  /** Keeps the tab and the stretch of time, so that locations can be compared. */
  function go(to: CardLocation): void {
    const { tab, range, window } = router.address.fields;
    router.go(href(pathOf(to)));
    for (const [name, text] of Object.entries({ tab, range, window })) router.setField(name, text);
  }

  function step(by: number): void {
    const all = cards.flatMap(locationsOf);
    const here = all.findIndex((other) => other.card.uuid === uuid && other.tile === tile);
    go(all[(here + by + all.length) % all.length]);
  }

  useCommands('Devices', [
    { title: 'Next card or tile', keys: [']'], run: () => step(1) },
    { title: 'Previous card or tile', keys: ['['], run: () => step(-1) },
  ]);
</script>

<div class="toolbar">
  <a href={href(['devices'])}>Overview</a>
  <span class="muted" aria-hidden="true">/</span>
  <h2>{deviceTitle(card)}</h2>
  <ProvenanceBadge provenance={card.provenance} />
  {#if card.tiles.length > 0}
    <Segmented
      label="Card or tile"
      options={locationsOf(card).map(({ tile }) => [tile, locationName(tile)])}
      bind:value={() => tile, (tile) => go({ card, tile })}
    />
  {/if}
  <LocationState {location} />
</div>
{#if card.status.state === 'lost'}<ErrorNotice error={card.status} />{/if}

<Tabs label="About this device" {tabs} bind:selected={view.tab}>
  {#if view.tab === 'timeline'}
    <Timeline
      source={LIVE}
      tracks={({ series }) =>
        (JSON.parse(chartedKey) as string[]).filter((id) => series.some((known) => known.id === id))}
      spanTracks={(track) =>
        track.device === uuid && isEpisode(track) && (tile === null || track.tile === null || track.tile === tile)}
      windowNs={60e9}
      name="telemetry"
    />
  {:else if view.tab === 'sensors'}
    <Sensors {location} />
  {:else if view.tab === 'processes'}
    <Processes processes={card.processes} />
  {:else if view.tab === 'frequency'}
    <Frequency {location} />
  {:else}
    <IdentityTree {card} />
  {/if}
</Tabs>
