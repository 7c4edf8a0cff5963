<script lang="ts">
  import { getFrequency } from '../../../shared/api/frequency.ts';
  import { messageWithFix } from '../../../shared/base/errors.ts';
  import { measuring } from '../../../shared/kernels/launch.ts';
  import { kernelLimits } from '../../../shared/base/limits.ts';
  import type { Device } from '../../../shared/model/device.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import Prose from '../../ui/Prose.svelte';
  import { lab } from './lab.svelte.ts';
  import { whyItLacks } from './lacks.ts';

  const { device, onclose }: { device: Device; onclose: () => void } = $props();
  const { settings } = lab;
  const frequency = load(async (signal) =>
    device.unavailable.telemetry ? undefined : api.call(getFrequency, { device: device.uuid }, { signal }),
  );
  const cannotPin = $derived(whyItLacks(device, 'telemetry') ?? frequency.error ?? frequency.value?.unavailable);
  const range = $derived(frequency.value?.domains.find(({ name }) => name === 'GPU')?.hardware.value);
</script>

<Dialog open title="How to measure" width={460} {onclose}>
  <div class="facts">
    <label for="measure-warmup">Warm-up launches</label>
    <input
      id="measure-warmup"
      type="number"
      min="0"
      max={kernelLimits.repeats}
      placeholder="automatic"
      bind:value={settings.warmup}
    />
    <label for="measure-repeats">Timed launches</label>
    <input
      id="measure-repeats"
      type="number"
      min="1"
      max={kernelLimits.repeats}
      placeholder="automatic"
      bind:value={settings.repeats}
    />
    <label for="measure-timeout">Deadline of a launch (s)</label>
    <input
      id="measure-timeout"
      type="number"
      min="0"
      step="any"
      placeholder={String(measuring.parse({}).timeoutSeconds)}
      bind:value={settings.timeoutSeconds}
    />
    <label for="measure-pin">Pin the clock (MHz)</label>
    <input
      id="measure-pin"
      type="number"
      min={range?.minMHz}
      max={range?.maxMHz}
      disabled={cannotPin !== undefined}
      placeholder={range ? `${range.minMHz} to ${range.maxMHz}` : 'not pinned'}
      bind:value={settings.pinMHz}
    />
  </div>
  {#if cannotPin}<p class="muted small">The clock cannot be pinned. <Prose text={messageWithFix(cannotPin)} /></p>{/if}
  <label><input type="checkbox" bind:checked={settings.probes} /> Add probes, to time each hardware thread</label>
  <label>
    <input type="checkbox" bind:checked={settings.experiments} /> Run experiments, to measure what each fix would gain
  </label>
</Dialog>
