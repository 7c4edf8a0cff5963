<script lang="ts">
  import { formatByteRate, formatFlopRate, type Roofline } from '../../../../shared/kernels/mix/roofline.ts';
  import { formatNumber, formatPercent } from '../../../../shared/base/units.ts';

  const { roofline }: { roofline: Roofline } = $props();
  const { ceilings, flopsPerSecond, bytesPerSecond, flopsPerByte } = $derived(roofline);
  const rates = $derived([
    {
      title: `Compute (${ceilings.precision})`,
      reached: flopsPerSecond,
      ceiling: ceilings.flopsPerSecond,
      format: formatFlopRate,
    },
    { title: 'Memory', reached: bytesPerSecond, ceiling: ceilings.bytesPerSecond, format: formatByteRate },
  ]);
</script>

<table aria-label="Roofline">
  <thead>
    <tr>
      <th scope="col">Figure</th>
      {#each ['This kernel', 'The roof', 'Share'] as title (title)}<th scope="col" class="number">{title}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each rates as { title, reached, ceiling, format } (title)}
      <tr>
        <th scope="row">{title}</th>
        <td class="number">{format(reached)}</td>
        <td class="number">{format(ceiling)}</td>
        <td class="number">{formatPercent(reached / ceiling)}</td>
      </tr>
    {/each}
    <tr>
      <th scope="row">FLOPs per byte</th>
      <td class="number">{formatNumber(flopsPerByte, 3)}</td>
      <td class="number">{formatNumber(ceilings.flopsPerSecond / ceilings.bytesPerSecond, 3)} at its ridge</td>
      <td></td>
    </tr>
  </tbody>
</table>
