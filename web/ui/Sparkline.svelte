<!-- @component A small line of values, open where one is NaN. Pressing it shows them as a table. -->
<script lang="ts">
  import DataTable from './DataTable.svelte';
  import Dialog from './Dialog.svelte';
  import { numberColumn, type TableColumn } from './table.ts';

  interface Props {
    label: string;
    values: number[];
    format: (value: number) => string;
    /** Names each value in the table, from its index. */
    position: TableColumn<number>;
    /** The scale takes in these as well as the values. */
    min?: number;
    max?: number;
    color?: string;
  }
  const {
    label,
    values,
    format,
    position,
    min = Infinity,
    max = -Infinity,
    color = 'var(--series-0)',
  }: Props = $props();
  let open = $state(false);

  const present = $derived([...values.keys()].filter((index) => Number.isFinite(values[index])));
  /** In a box that is as wide as the values are many, and 1 high. */
  const path = $derived.by(() => {
    const shown = present.map((index) => values[index]);
    const [low, high] = [Math.min(min, ...shown), Math.max(max, ...shown)];
    const segments = present.map((index) => {
      const point = `${index} ${high > low ? ((high - values[index]) / (high - low)).toFixed(3) : 0.5}`;
      return Number.isFinite(values[index - 1]) ? `L${point}` : `M${point}h0`;
    });
    return segments.join('');
  });
</script>

<button type="button" aria-label="{label}: show the values" title="Show the values" onclick={() => (open = true)}>
  <svg viewBox="0 0 {Math.max(1, values.length - 1)} 1" preserveAspectRatio="none" aria-hidden="true">
    <path d={path} style:stroke={color} />
  </svg>
</button>
<Dialog bind:open title={label}>
  <DataTable
    {label}
    rows={present}
    columns={[
      position,
      numberColumn<number>(
        'Value',
        (index) => values[index],
        (value) => format(value!),
      ),
    ]}
    empty="No values yet."
  />
</Dialog>

<style>
  button {
    width: var(--sparkline-width, 160px);
    height: 28px;
    padding: 4px 3px;
    border-color: transparent;
    background: color-mix(in srgb, var(--muted) 8%, transparent);
    vertical-align: middle;
  }
  button:hover {
    border-color: var(--border-strong);
  }
  svg {
    width: 100%;
    height: 100%;
    overflow: visible;
  }
  path {
    fill: none;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
</style>
