<!-- @component A chart in which a click or a drag picks a box. Points are fractions of its width and height. -->
<script lang="ts">
  import { clamp } from '../../../shared/base/numbers.ts';
  import Canvas from '../../ui/canvas/Canvas.svelte';
  import type { Point } from '../../ui/canvas/gestures.ts';
  import type { Surface } from '../../ui/canvas/surface.ts';
  import type { Facts } from './describe.ts';
  import FactsTip from './FactsTip.svelte';

  interface Props {
    label: string;
    draw: (surface: Surface) => void;
    factsAt: (point: Point) => Facts;
    onbox: (topLeft: Point, bottomRight: Point) => void;
    /** Only the horizontal extent of a drag matters. */
    fullHeight?: boolean;
  }
  const { label, draw, factsAt, onbox, fullHeight = false }: Props = $props();
  let pressed = $state.raw<Point>();
  let pointer = $state.raw<{ point: Point; at: Point }>();

  const box = $derived.by(() => {
    if (!pressed || !pointer) return undefined;
    const [a, b] = [pressed, pointer.point];
    return [
      { x: Math.min(a.x, b.x), y: fullHeight ? 0 : Math.min(a.y, b.y) },
      { x: Math.max(a.x, b.x), y: fullHeight ? 1 : Math.max(a.y, b.y) },
    ] as const;
  });

  function onpointermove({ currentTarget, clientX: x, clientY: y }: PointerEvent): void {
    const { left, top, width, height } = (currentTarget as HTMLElement).getBoundingClientRect();
    pointer = {
      point: { x: clamp((x - left) / width, 0, 1), y: clamp((y - top) / height, 0, 1) },
      at: { x: x - left, y: y - top },
    };
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    onpointermove(event);
    pressed = pointer?.point;
  }
</script>

<div
  class="chart"
  role="presentation"
  {onpointerdown}
  {onpointermove}
  onpointerup={() => box && onbox(...box)}
  onlostpointercapture={() => (pressed = undefined)}
  onpointerleave={() => (pointer = undefined)}
>
  <Canvas {draw} {label} />
  {#if box}
    {const [from, to] = $derived(box)}
    <div class="box" style:inset="{from.y * 100}% {100 - to.x * 100}% {100 - to.y * 100}% {from.x * 100}%"></div>
  {:else if pointer}
    <FactsTip at={pointer.at} facts={factsAt(pointer.point)} />
  {/if}
</div>

<style>
  .chart {
    position: relative;
    flex: 1;
    min-height: 0;
    cursor: crosshair;
    touch-action: none;
    user-select: none;
  }
  .box {
    position: absolute;
    border: 1px solid var(--text);
    background: color-mix(in srgb, var(--accent) 20%, transparent);
  }
</style>
