<!-- @component A small line of values, open where one is NaN or null. -->
<script lang="ts">
  interface Props {
    values: ArrayLike<number | null>;
    label: string;
    /** The scale takes in these as well as the values. */
    min?: number;
    max?: number;
    width?: number;
    height?: number;
    color?: string;
  }
  const {
    values,
    label,
    min = Infinity,
    max = -Infinity,
    width = 96,
    height = 22,
    color = 'var(--series-0)',
  }: Props = $props();

  const path = $derived.by(() => {
    const points = Array.from(values, (value) => value ?? NaN);
    const present = points.filter(Number.isFinite);
    const [low, high] = [Math.min(min, ...present), Math.max(max, ...present)];
    const segments = points.map((value, index) => {
      if (!Number.isFinite(value)) return '';
      const x = 1 + (index / Math.max(1, points.length - 1)) * (width - 2);
      const y = 1.5 + (high > low ? (high - value) / (high - low) : 0.5) * (height - 3);
      const point = `${x.toFixed(1)} ${y.toFixed(1)}`;
      return Number.isFinite(points[index - 1]) ? `L${point}` : `M${point}h0`;
    });
    return segments.join('');
  });
</script>

<svg {width} {height} role="img" aria-label={label}><path d={path} style:stroke={color} /></svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: middle;
  }
</style>
