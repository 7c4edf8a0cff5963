<script lang="ts">
  import type { Sensor } from '../../../shared/telemetry/state.ts';
  import { locationName } from '../../../shared/telemetry/text.ts';
  import MissingValue from '../../ui/MissingValue.svelte';
  import Prose from '../../ui/Prose.svelte';
  import { sensorGrid } from './sensor-grid.ts';
  import Value from './Value.svelte';

  const { sensors, divided }: { sensors: Sensor[]; divided: boolean } = $props();
  const { headings, cells, reasons, remarks } = $derived(sensorGrid(sensors));
</script>

<div class="scroll" hidden={headings.length === 0}>
  <table>
    <thead>
      <tr>
        {#if divided}<th scope="col">Location</th>{/if}
        <th scope="col">Sensor</th>
        {#each headings as heading (heading)}<th scope="col" class="number">{heading}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each sensors as { name, tile }, row (row)}
        <tr>
          {#if divided}<td class="muted location">{locationName(tile)}</td>{/if}
          <th scope="row">{name}</th>
          {#each cells[row] as reading, column (column)}
            <td class="number">
              {#if reading}<Value {reading} />{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#each remarks as { subject, text } (text)}
  <p class="small">{subject}: <span class="muted"><Prose {text} /></span></p>
{/each}
{#each reasons as { labels, missing } (missing.message)}
  <p class="small">{labels.join(', ')}: <MissingValue {missing} full /></p>
{/each}

<style>
  .scroll {
    position: relative;
    overflow-x: auto;
  }
  th,
  td {
    padding-inline: 6px;
  }
  thead th {
    white-space: normal;
    vertical-align: bottom;
  }
  tbody th,
  .location {
    white-space: nowrap;
  }
  td.number {
    min-width: 11ch;
  }
  thead th::first-letter,
  p::first-letter {
    text-transform: uppercase;
  }
  /* Reasons wrap to the table's width, and do not set the card's. */
  p {
    width: 0;
    min-width: 100%;
    overflow-wrap: anywhere;
  }
</style>
