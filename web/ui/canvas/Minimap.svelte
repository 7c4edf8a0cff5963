<!-- @component The whole of a viewport's bounds. Dragging sets the range, or moves it when the drag starts inside it. -->
<script lang="ts">
  import { clamp } from '../../../shared/base/numbers.ts';
  import { inNextFrame } from '../../core/next-frame.ts';
  import Canvas from './Canvas.svelte';
  import { DRAG_THRESHOLD_PX } from './gestures.ts';
  import { between, fractionOf, lengthOf, shifted, valueAt, type Interval } from './interval.ts';
  import type { Surface } from './surface.ts';
  import { show, type Viewport } from './viewport.ts';

  const { viewport, draw }: { viewport: Viewport; draw: (surface: Surface) => void } = $props();

  let drag: { x: number; from: number; grabbed?: Interval; moved: boolean } | undefined;

  /** Rounded to about a pixel, so that most frames of live data need no layout. */
  const percent = (value: number): number => Math.round(1000 * clamp(fractionOf(viewport.bounds, value), 0, 1)) / 10;

  function valueOf(event: PointerEvent): number {
    const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return valueAt(viewport.bounds, clamp((event.clientX - left) / width, 0, 1));
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    const { range, bounds } = viewport;
    const from = valueOf(event);
    const grabs = from >= range.start && from <= range.end && lengthOf(range) < 0.95 * lengthOf(bounds);
    drag = { x: event.clientX, from, grabbed: grabs ? range : undefined, moved: false };
  }

  function onpointermove(event: PointerEvent): void {
    if (!drag || !(drag.moved ||= Math.abs(event.clientX - drag.x) > DRAG_THRESHOLD_PX)) return;
    const to = valueOf(event);
    const range = drag.grabbed ? shifted(drag.grabbed, to - drag.from) : between(drag.from, to);
    inNextFrame(() => show(viewport, range));
  }

  function onpointerup(): void {
    if (drag?.moved === false) show(viewport, shifted(viewport.range, drag.from - valueAt(viewport.range, 0.5)));
  }
</script>

<div
  class="minimap"
  data-testid="minimap"
  role="presentation"
  {onpointerdown}
  {onpointermove}
  {onpointerup}
  onlostpointercapture={() => (drag = undefined)}
>
  <Canvas {draw} label="Overview of the whole timeline" />
  <div
    class="window"
    style:left="min({percent(viewport.range.start)}%, 100% - 3px)"
    style:right="{100 - percent(viewport.range.end)}%"
  ></div>
</div>

<style>
  .minimap {
    position: relative;
    height: 100%;
    contain: strict;
    cursor: crosshair;
    touch-action: none;
    user-select: none;
  }
  .window {
    position: absolute;
    inset-block: 0;
    min-width: 3px;
    border: 1px solid var(--accent);
    border-radius: 2px;
    box-shadow: 0 0 0 100vw color-mix(in srgb, var(--background) 55%, transparent);
    cursor: grab;
  }
</style>
