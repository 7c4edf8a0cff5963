<!-- @component An image argument as a run left it. A click on a pixel shows its values. -->
<script lang="ts">
  import { viewImage } from '../../../../shared/api/kernels.ts';
  import { clamp } from '../../../../shared/base/numbers.ts';
  import { formatNumber } from '../../../../shared/base/units.ts';
  import { imageText, type ImageShape } from '../../../../shared/kernels/image.ts';
  import { api } from '../../../core/api.ts';
  import { load } from '../../../core/task.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';

  interface Props {
    run: string;
    name: string;
    image: ImageShape;
    /** With the pixel's index among the image's elements. */
    onpick: (element: number) => void;
  }
  const { run, name, image, onpick }: Props = $props();

  const [columns, rows = 1, depth = 1] = $derived(image.sizes);
  let wanted = $state(0);
  const slice = $derived(Math.min(wanted, depth - 1));
  const picture = load((signal) => api.call(viewImage, { run, name, slice }, { signal }));
  let canvas = $state<HTMLCanvasElement>();

  $effect(() => {
    if (!canvas || !picture.value) return;
    const { width, height, rgba } = picture.value;
    const pixels = Uint8ClampedArray.from(atob(rgba), (byte) => byte.charCodeAt(0));
    Object.assign(canvas, { width, height });
    canvas.getContext('2d')!.putImageData(new ImageData(pixels, width, height), 0, 0);
  });

  function pick({ offsetX, offsetY }: MouseEvent): void {
    const along = (share: number, size: number): number => clamp(Math.floor(share * size), 0, size - 1);
    const [x, y] = [along(offsetX / canvas!.clientWidth, columns), along(offsetY / canvas!.clientHeight, rows)];
    onpick((slice * rows + y) * columns + x);
  }
</script>

<ErrorNotice error={picture.error} tone="warning" />
{#if picture.value}
  {const { low, high } = $derived(picture.value)}
  <figure aria-label="Picture of {name}">
    <canvas bind:this={canvas} style:width="min(100%, {(240 * columns) / rows}px)" onclick={pick}></canvas>
    <figcaption class="muted small">
      {imageText(image)}. Black is {formatNumber(low)} and full brightness {formatNumber(high)}. NaN is magenta, and
      alpha is not shown.
      {#if depth > 1}
        <label class="row">Slice {slice} <input type="range" min="0" max={depth - 1} bind:value={wanted} /></label>
      {/if}
    </figcaption>
  </figure>
{/if}

<style>
  figure {
    flex: none;
    margin: 0;
    padding: 8px 12px;
  }
  canvas {
    display: block;
    min-width: 24px;
    min-height: 24px;
    max-height: 240px;
    margin-bottom: 4px;
    outline: 1px solid var(--border-strong);
    image-rendering: pixelated;
    cursor: crosshair;
  }
</style>
