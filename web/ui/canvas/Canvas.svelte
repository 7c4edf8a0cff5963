<!-- @component A sharp canvas that fills its parent. It draws again when its size, the theme or any state that `draw` reads changes. -->
<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { theme } from '../../core/theme.svelte.ts';
  import { readPalette } from './palette.ts';
  import type { Surface } from './surface.ts';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    draw: (surface: Surface) => void;
    /** What it shows, for those who cannot see it. */
    label: string;
    /** That `draw` replaces every pixel and sets what it uses of the context, which saves clearing it. */
    opaque?: boolean;
    canvas?: HTMLCanvasElement;
  }
  let { draw, label, opaque = false, canvas = $bindable(), ...attributes }: Props = $props();
  let width = $state(0);
  let height = $state(0);

  const ratio = $derived(devicePixelRatio.current ?? 1);
  const palette = $derived(theme.name && readPalette());

  $effect(() => {
    const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (!canvas || columns === 0 || rows === 0) return;
    if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
    const context = canvas.getContext('2d')!;
    if (!opaque) context.reset();
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.font = palette.font;
    draw({ context, width, height, ratio, palette });
  });
</script>

<div role="img" aria-label={label} bind:clientWidth={width} bind:clientHeight={height} {...attributes}>
  <canvas bind:this={canvas} style:width="{width}px" style:height="{height}px"></canvas>
</div>

<style>
  div {
    position: relative;
    width: 100%;
    height: 100%;
    overflow: hidden;
  }
  canvas {
    position: absolute;
    inset: 0;
  }
</style>
