<!-- @component How a run was timed, and what its probes changed. -->
<script lang="ts">
  import { formatChange } from '../../../../shared/compare/text.ts';
  import type { KernelFacts } from '../../../../shared/kernels/device.ts';
  import type { RunResult, Timing } from '../../../../shared/kernels/result.ts';
  import { NO_VALUE, formatBytes, formatCount, formatDuration, formatPercent } from '../../../../shared/base/units.ts';
  import { formatMoment } from '../../../ui/dates.ts';
  import Prose from '../../../ui/Prose.svelte';
  import Sparkline from '../../../ui/Sparkline.svelte';
  import Counters from './Counters.svelte';

  const { run }: { run: RunResult } = $props();
  const variants = $derived([
    { title: 'Plain', ...run },
    ...(run.probe ? [{ title: 'With probes', ...run.probe }] : []),
  ]);
  const scale = $derived({
    min: Math.min(...variants.map(({ time }) => time.minNs)),
    max: Math.max(...variants.map(({ time }) => time.maxNs)),
  });

  const ROWS: [string, (variant: { time: Timing; facts: KernelFacts }) => string][] = [
    ['Median', ({ time }) => formatDuration(time.medianNs, 4)],
    ['Fastest to slowest', ({ time }) => `${formatDuration(time.minNs)} to ${formatDuration(time.maxNs)}`],
    ['Spread (interquartile range)', ({ time }) => formatPercent(time.spread, 2)],
    ['Warm-up + timed launches', ({ time }) => `${time.warmup} + ${time.repeats}`],
    ['SIMD width', ({ facts }) => formatCount(facts.simdWidth)],
    ['Registers', ({ facts }) => formatCount(facts.registers)],
    ['Spills', ({ facts }) => formatBytes(facts.spillBytes)],
    ['Private memory', ({ facts }) => formatBytes(facts.privateBytes)],
    ['Local memory', ({ facts }) => formatBytes(facts.localBytes)],
  ];
</script>

<div class="details stack">
  {#each run.notes as note, index (index)}<p class="notice accent"><Prose text={note} /></p>{/each}
  <table aria-label="Plain and probed kernels">
    <thead>
      <tr>
        <th scope="col">Figure</th>
        {#each variants as { title } (title)}<th scope="col" class="number">{title}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each ROWS as [title, textOf] (title)}
        <tr>
          <th scope="row">{title}</th>
          {#each variants as variant (variant.title)}<td class="number">{textOf(variant)}</td>{/each}
        </tr>
      {/each}
      <tr>
        <th scope="row">Each launch, in order</th>
        {#each variants as { title, time } (title)}
          <td class="number">
            <Sparkline
              label="Launch times, {title.toLowerCase()}"
              values={time.samplesNs}
              format={(ns) => formatDuration(ns, 4)}
              position={{ title: 'Launch', value: (index) => index + 1 }}
              {...scale}
            />
          </td>
        {/each}
      </tr>
    </tbody>
  </table>
  {#if ROWS.some(([, textOf]) => textOf(run) === NO_VALUE)}<p class="muted small">
      A dash is a figure that this device’s driver does not report.
    </p>{/if}
  <dl class="facts">
    <dt>Device</dt>
    <dd>{run.device.name}, driver {run.device.driver}</dd>
    <dt>Started</dt>
    <dd>{formatMoment(run.startedMs)}</dd>
    {#if run.probe}
      <dt>Probe forms tried</dt>
      <dd>
        {run.probe.tried.map(({ form, cost }) => `${form} ${formatChange(cost)}`).join(', ')}; {run.probe.form} was used
      </dd>
      <dt>Probed output</dt>
      <dd>{run.probe.outputs.message}</dd>
    {/if}
    {#if run.expected}
      <dt>Expected output</dt>
      <dd>{run.expected.message}</dd>
    {/if}
  </dl>
  {#if run.counters?.length}<Counters counters={run.counters} />{/if}
  {#if run.printed}
    <h3 class="eyebrow">Printed by the kernel</h3>
    <pre class="card">{run.printed}</pre>
  {/if}
</div>

<style>
  .details {
    max-width: 820px;
    padding: 12px;
  }
</style>
