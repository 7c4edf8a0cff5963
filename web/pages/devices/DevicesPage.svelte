<!-- @component The Devices page: the overview, a card or a tile, the alerts and the doctor. -->
<script lang="ts">
  import { telemetryTopic } from '../../../shared/api/telemetry.ts';
  import { hasId } from '../../../shared/model/device.ts';
  import { devices, topic } from '../../core/state.ts';
  import AlertsPage from './alerts/AlertsPage.svelte';
  import DoctorPage from './DoctorPage.svelte';
  import { href, router } from '../../core/router.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import NoTelemetry from './NoTelemetry.svelte';
  import Overview from './Overview.svelte';
  import LocationPage from './LocationPage.svelte';
  import { locationsOf } from './locations.ts';

  const subPages = [
    { id: 'alerts', title: 'Alerts', Page: AlertsPage },
    { id: 'doctor', title: 'Doctor', Page: DoctorPage },
  ];

  // Kept across a reconnection, when topics start empty again.
  let latest = $state.raw(topic(telemetryTopic));
  $effect(() => void (latest = topic(telemetryTopic) ?? latest));

  const [, part, tile] = $derived(router.path);
  const subPage = $derived(subPages.find(({ id }) => id === part));
  const device = $derived(devices().find((listed) => hasId(listed, part))?.uuid ?? part);
  const location = $derived(
    latest
      ?.filter(({ uuid }) => uuid === device)
      .flatMap(locationsOf)
      .find((candidate) => String(candidate.tile ?? '') === (tile ?? '')),
  );
</script>

<nav class="toolbar" aria-label="Devices" hidden={location !== undefined}>
  <a class="button quiet" href={href(['devices'])} aria-current={part ? undefined : 'page'}>Overview</a>
  {#each subPages as { id, title } (id)}
    <a class="button quiet" href={href(['devices', id])} aria-current={id === part ? 'page' : undefined}>{title}</a>
  {/each}
</nav>

{#if subPage}
  <subPage.Page />
{:else if !latest}
  <Loading message="Reading the sensors" />
{:else if latest.length === 0}
  <NoTelemetry />
{:else if !part}
  <Overview cards={latest} />
{:else if location}
  {#key `${part} ${tile}`}<LocationPage {location} cards={latest} />{/key}
{:else}
  <EmptyState title="No such device" message="This server has no GPU or tile at this address.">
    <a class="button" href={href(['devices'])}>Show all devices</a>
  </EmptyState>
{/if}

<style>
  a {
    font-weight: 500;
  }
</style>
