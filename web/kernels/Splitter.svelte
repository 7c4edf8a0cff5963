<!-- @component The movable edge between the source and the results. -->
<script lang="ts">
  /** `percent` is of the parent's width. */
  let { percent = $bindable() }: { percent: number } = $props();
  const [LEAST, MOST, STEP] = [20, 70, 2];

  function onpointermove({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    percent = clamp((100 * (clientX - left)) / width, LEAST, MOST);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[event.key];
    if (!step) return;
    event.preventDefault();
    percent = clamp(percent + step, LEAST, MOST);
  }
</script>

import {clamp} from '../../shared/numbers.ts';

<div
  role="slider"
  tabindex="0"
  aria-label="Width of the source"
  aria-valuemin={LEAST}
  aria-valuemax={MOST}
  aria-valuenow={Math.round(percent)}
  onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
  {onpointermove}
  {onkeydown}
></div>

<style>
  div {
    z-index: 1;
    flex: none;
    width: 7px;
    margin-inline: -3px;
    padding-inline: 3px;
    background: var(--border-strong) content-box;
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }
  div:hover {
    background: var(--accent) content-box;
  }
</style>
