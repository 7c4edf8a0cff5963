<script lang="ts">
  import { getCatalogue } from '../../../shared/api/metrics.ts';
  import type { Device } from '../../../shared/model/device.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';
  import { lab } from './lab.svelte.ts';
  import { whyItLacks } from './lacks.ts';

  const { device, onclose }: { device: Device; onclose: () => void } = $props();
  const catalogue = load(async (signal) =>
    device.unavailable.counters ? undefined : api.call(getCatalogue, { device: device.uuid }, { signal }),
  );
  const code = load(() => import('../../views/counter-picker/CounterPicker.svelte'));
  const problem = $derived(whyItLacks(device, 'counters') ?? catalogue.error ?? code.error);
</script>

<Dialog open title="Counters to measure around a launch" width={560} {onclose}>
  {#if problem}
    <ErrorNotice error={problem} tone="warning" />
  {:else if catalogue.value && code.value}
    {const CounterPicker = code.value.default}
    <div><CounterPicker catalogue={catalogue.value} sampling="event" bind:counters={lab.settings.events} /></div>
  {:else}
    <Loading message="Reading the device’s counters" />
  {/if}
  {#snippet actions()}<button class="primary" onclick={onclose}>Done</button>{/snippet}
</Dialog>

<style>
  div {
    display: flex;
    flex-direction: column;
    height: min(520px, 62vh);
  }
</style>
